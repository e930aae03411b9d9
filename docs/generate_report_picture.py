"""Make docs/report.png from docs/example. It needs git, and Chromium on PATH."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

_DOCS = Path(__file__).resolve().parent
_WIDTH = 1120


def write_report(root: Path) -> Path:
    """Install Memtoad in the example with the defaults, and return the page that it writes."""
    shutil.copytree(_DOCS / "example", root)
    git = ("git", "-c", "user.name=Example", "-c", "user.email=example@example.com")
    copier = (sys.executable, "-m", "copier", "copy", "--trust", "--defaults", "--quiet")
    for command in (
        [*git, "init", "-q"],
        [*copier, "--vcs-ref=HEAD", str(_DOCS.parent), "."],
        [*git, "add", "-A"],
        [*git, "commit", "-qm", "Start"],
        # A lesson cites this file, and so becomes stale.
        [*git, "mv", "src/webhooks/receive.py", "src/webhooks/inbox.py"],
        [*git, "commit", "-qm", "Rename"],
        [sys.executable, "-m", "memtoad_tools", "report"],
    ):
        subprocess.run(command, cwd=root, check=True)
    return root / ".git/memtoad/report.html"


def main() -> None:
    """Photograph the page down to its footer."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": _WIDTH, "height": 2000})
        page.goto(write_report(Path(folder, "billing")).as_uri())
        end = page.evaluate("document.querySelector('footer').offsetTop")
        page.screenshot(
            path=_DOCS / "report.png", clip={"x": 0, "y": 0, "width": _WIDTH, "height": end}
        )


if __name__ == "__main__":
    main()
