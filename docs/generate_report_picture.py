"""Make docs/report.png from docs/example. It needs git, and Chromium on PATH."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from memtoad.counts import count_entries
from memtoad.project import Project

_DOCS = Path(__file__).resolve().parent
_WIDTH = 1120
_OFFERED = "index-concurrently no-naive-datetimes sent-invoices-never-change webhooks-arrive-twice"


def write_report(root: Path) -> Path:
    """Give the example a past, with a renamed file and some use, and return its page."""
    shutil.copytree(_DOCS / "example", root)
    identity = ("-c", "user.name=Example", "-c", "user.email=example@example.com")
    for command in (
        "init -q",
        "add -A",
        "commit -qm Start",
        "mv src/webhooks/receive.py src/webhooks/inbox.py",
        "commit -qm Rename",
    ):
        subprocess.run(["git", *identity, *command.split()], cwd=root, check=True)
    count_entries(Project.at(str(root)), "offered", _OFFERED.split())
    page = root.parent / "report.html"
    report = [sys.executable, "-m", "memtoad_tools", "report", "--output", str(page)]
    subprocess.run(report, cwd=root, check=True)
    return page


def main() -> None:
    """Photograph the page down to the end of the lessons."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": _WIDTH, "height": 2000})
        page.goto(write_report(Path(folder, "billing")).as_uri())
        end = page.evaluate("document.getElementById('notes').offsetTop")
        page.screenshot(
            path=_DOCS / "report.png", clip={"x": 0, "y": 0, "width": _WIDTH, "height": end}
        )


if __name__ == "__main__":
    main()
