import pytest

from memtoad.diary.stale.survey import stale_marks
from memtoad.diary.store import Diary
from memtoad.git import Git
from memtoad.project import Project
from memtoad.text.dates import today
from tests.support import LESSONS, Repo

CODE = {
    "src/tax.py": "def compute_tax(order):\n    return order.total * lib.vat_rate()\n",
    "src/cart/items.py": "MAX_ITEMS = 50\n",
    "src/cart/coupons.py": "COUPONS = ['spring', 'autumn']\n",
}


class Shop(Repo):
    """A repository with some code, whose lessons are written as the test goes."""

    def learn(self, body, slug="round-tax-per-invoice", date=None):
        date = date or today().without_day().spelled()
        before = self.read(LESSONS) if (self / LESSONS).exists() else "# Lessons Learned\n"
        self.write(LESSONS, f"{before}\n## {slug} ({date})\n\n{body}\n")

    def record(self, body, **options):
        self.learn(body, **options)
        self.commit()

    def change(self, script, day=None):
        """Run a script, and commit what it did."""
        dates = {"GIT_COMMITTER_DATE": f"{day}T12:00:00"} if day else {}
        self.sh(f"{script} && git add -A && git commit -qm Change", **dates)

    @property
    def project(self):
        return Project.at(str(self.root))

    def marks(
        self,
    ):
        """Return what is said of each thing that is gone."""
        found = stale_marks(self.project, Diary.read(self.project).entries)
        return [one.describe() for gone in found.values() for one in gone]


@pytest.fixture
def shop(tmp_path):
    shop = Shop(tmp_path / "shop")
    for name, text in CODE.items():
        shop.write(name, text)
    shop.git("init", "-q", "-b", "main")
    shop.change("true", day="2024-01-10")
    return shop


@pytest.fixture
def git_calls(monkeypatch):
    """The commands that the engine gives git."""
    calls = []
    real = Git.call

    def call(self, *args, **options):
        calls.append(args[0])
        return real(self, *args, **options)

    monkeypatch.setattr(Git, "call", call)
    return calls
