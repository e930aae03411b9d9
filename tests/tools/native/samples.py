"""A memory folder to work on, and arbitrary input for its readers."""

import json

from hypothesis import strategies as st

from memtoad import cli
from memtoad_tools.cli import COMMANDS
from tests.support import Repo

INDEX = """# Memory

- [oauth](oauth.md) — Tokens rotate on each use
- [pool](db-pool.md)  —  Holds *20* connections
  and never more

## 🗂 Hubs
- [Database](hub-db.md) — locks
"""

HUB = "# Database\n\n- [locks](db-locks.md) — Advisory locks\n"

ARCHIVE = "# Memory Archive\n\n- [cart](old-cart.md) — Removed in March\n"


class Folder:
    def __init__(self, path, capsys):
        self.path, self._capsys = path, capsys
        path.mkdir()

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def note(self, name, description="A note", more=""):
        self.write(f"{name}.md", f"---\ndescription: {description}\ntype: user\n{more}---\nText.\n")

    def listed(self, count, hook="x"):
        for number in range(count):
            self.note(f"n{number}")
        return "".join(f"- [n](n{number}.md) — {hook}\n" for number in range(count))

    def snapshot(self):
        return {path.name: path.read_bytes() for path in self.path.iterdir()}

    def run(self, *args, code=0):
        argv = ["native", *map(str, args), "--dir", str(self.path), "--json"]
        exit_code = cli.main(argv, COMMANDS)
        answer = json.loads(self._capsys.readouterr().out)
        assert exit_code == code, answer
        return answer["data"] or answer["error"]

    def faults(self, *args):
        faults = self.run("check", *args, code=1)["faults"]
        return [(fault["code"], fault["target"] or fault["file"]) for fault in faults]

    def fold(self, hubs, *args, code=0, **more):
        path = self.path.parent / "mapping.json"
        path.write_text(json.dumps({"hubs": hubs, **more}))
        return self.run("fold", path, *args, code=code)


def declare(home, **scope):
    Repo(home).write(".claude/memory_scope.json", json.dumps(scope))


PIECES = [*"[]()`\\<>#*&|\"' \n\r\ufeff", "---\n", "```", "<!--", "-->", "](a.md)", "- ", "name: "]

TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)

KEYS = st.sampled_from(["hubs", "hub-a.md", "slugs", "title", "nodes", "lab", "owns", "never"])

JSON = st.recursive(
    st.none() | st.integers() | KEYS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=10,
)
