import shutil

import pytest

from tests.support import DECISIONS, LESSONS, SESSION
from tests.tools.inline_repo import InlineRepo

_ATTACK = (
    """'"></script></style></option><img src=x onerror=ran=1><script>ran=1</script>{{7*191}}"""
)


@pytest.fixture
def repo(repo):
    return InlineRepo(repo.root)


@pytest.fixture
def hostile(repo):
    """A repository whose diary has markup in every field, and slugs that are ids of the page."""
    links = (
        "[a](javascript:ran=1) [b](JaVa&#x53;cript:ran=1) <javascript:ran=1> [c](vbscript:x) "
        "[d](data:text/html,x) ![e](data:image/png;base64,AAAA) ![f](https://example.invalid/f) "
        "[g](//example.invalid) [h](file:///x) [![i](https://example.invalid/i)](javascript:x)"
    )
    names = ("Rule", "Why", "When", "Applies to", "Forbid", "Forbid command", "On error", "Tags")
    fields = "\n\n".join(f"**{name}**: {_ATTACK}" for name in names)
    repo.append(
        LESSONS,
        f"\n## {_ATTACK} — {_ATTACK} (May 2026 {_ATTACK})\n\n{fields}\n\n{links}\n\n"
        f"```{_ATTACK}\n{'wide' * 99}\n```\n\n| a |\n|--:|\n| {'wide' * 99} |\n\n"
        f"## gone (May 2026; retired {_ATTACK})\n\n{{% endfor %}} <!--\n\n"
        f"## {'long' * 40} (May 2026)\n\nLong.\n\n**Tags**: {'long' * 40}\n",
    )
    for slug in ("words", "filters", "entries", "arrow", "words", "constructor"):
        repo.append(DECISIONS, f"\n## {slug} (May 2026; superseded by one-database)\n\nText.\n")
    session = repo.read(SESSION)
    for text in ("takes orders", "Split the cart", "old cart", "main"):
        session = session.replace(text, _ATTACK)
    repo.write(SESSION, session)
    return repo


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs Chromium on PATH")
    driver = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    with driver.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a repository's report. The test fails if the page loads anything or logs an error."""
    file = tmp_path / "report.html"
    trouble = []
    pages = []

    def note_request(request):
        if not request.url.startswith(file.as_uri()):
            trouble.append(request.url)

    def visit(repo, fragment="#entries", **options):
        repo.data("report", "--output", file)
        page = browser.new_page(offline=True, **options)
        page.on("request", note_request)
        page.on("console", lambda message: trouble.append(message.text))  # as the policy does
        page.on("pageerror", trouble.append)
        page.goto(file.as_uri() + fragment)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert trouble == []
