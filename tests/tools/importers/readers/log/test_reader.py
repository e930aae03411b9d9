import pytest

from memtoad_tools.importers.readers.log.reader import read_log


def entries(text, name="NOTES.md"):
    return [record for record in read_log(text, name) if not record.outcome]


def slugs(text):
    return [record.slug for record in entries(text)]


@pytest.mark.parametrize(
    "text",
    [
        "# Log\n\nIntro.\n\n## Count cents\n\nA.\n\n## Pin images\n\nB.\n",
        "# Log\n\n## Shop\n\n#### Count cents\n\nA.\n\n#### Pin images\n\nB.\n",
        "## 2026-03-02 - Count cents\nA.\n## Pin images (March 2026)\nB.\n",
        "## 1. Count cents\nA.\n---\n## 2) Pin images\nB.\n",
        "Log\n===\n\nCount cents\n---\nA.\n\nPin images\n---\nB.\n",
        "---\ntitle: Log\n---\n- Count cents\n  - nested\n  ```\n  ## x\n  ```\n- Pin images\n",
        "## Shop\n\n**Count cents.**\n\nA.\n\n**Pin images.**\n\nB.\n",
        "| Date | Rule | Why |\n|-|-|-|\n| 2026-03-02 | Count cents | A |\n| | Pin images | B |\n",
        "## Count cents\n### Hata\nA\n### Çözüm\nB\n## Pin images\n### Hata\nC\n### Çözüm\nD\n",
        "## Count cents\n- **Hata:** A\n- **Not:** B\n## Pin images\n- **Hata:** C\n- **Not:** D\n",
        "## Count cents\n- Fix: B\n- Why: A\n## Pin images\nThese:\n- our base\n- our app\n",
        "## Contents\n- [a](#a)\n## YYYY-MM-DD Title\nX\n## Count cents\nA\n## Pin images\nB\n",
        "Count cents.\n\nPin images.\n",
        "##\xa0Count\xa0cents\nA.\n\nB.\n##\xa0Pin\xa0images\nC.\n",
        "-\xa0Count\xa0cents\n-\xa0Pin\xa0images\n",
    ],
)
def test_each_shape_gives_its_entries(text):
    assert slugs(text) == ["count-cents", "pin-images"]


def test_an_id_stays_in_the_slug():
    assert slugs("## D-014 — Count cents\n\nA.\n") == ["d-014-count-cents"]


def test_a_title_that_is_only_a_date_takes_its_slug_from_the_text():
    assert slugs("## 2026-03-02\n\nCount cents.\n") == ["count-cents"]


def test_topics_become_tags_and_dates():
    [record] = entries("## 2026-03-02\n\n### Shop\n\n- Count cents\n")
    assert (record.date, list(filter(None, record.tags))) == ("2026-03-02", ["Shop"])


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("A.\n\n**Why:** Floats drift.\n\n**Fix:** B.", "Floats drift."),
        ("A. **Warum**: Floats drift.", "Warum: Floats drift."),
        ("- Reason: Floats drift.\n- Action: B.", "Reason: Floats drift."),
        ("### Root cause\n\nFloats drift.\n\n### Fix\n\nB.", "Root cause:\n\nFloats drift."),
        ("A, because floats drift.\n\n```\nWhy: code\n```", ""),
    ],
)
def test_only_a_labelled_reason_is_the_why(body, why):
    assert [record.why for record in entries(f"## Count cents\n\n{body}\n")] == [why]


@pytest.mark.parametrize(
    ("text", "has_ended"),
    [
        ("## ~~Count cents~~\nA.", True),
        ("## D-1: ~~Count cents~~ (gone)\nA.", True),
        ("- ~~Count cents~~", True),
        ("## Count cents — SUPERSEDED\nA.", True),
        ("## Count cents\n**Status:** Superseded by D-2", True),
        ("## Count cents\n**Status:** Superseded in part by D-2", False),
        ("## Deprecated APIs fail late\nA.", False),
        ("## Pin images; superseded our earlier pin\nA.", False),
    ],
)
def test_an_ended_entry_is_history(text, has_ended):
    assert [bool(record.retired) for record in entries(text)] == [has_ended]


def test_a_bullet_under_a_forbidding_heading_keeps_its_sense():
    [record] = entries("## Never\n\n- Push to main\n")
    assert (record.slug, record.text) == ("never-push-main", "Never: Push to main")


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("DECISIONS.md", "- Count cents", "decision"),
        ("log.md", "# Entscheidungen\n- Count cents", "decision"),
        ("log.md", "## Count cents\n**Decision:** A", "decision"),
        ("GOTCHAS.md", "## Count cents\n**Decision:** A", "lesson"),
    ],
)
def test_the_kind_is_guessed(name, text, kind):
    assert [record.kind for record in entries(text, name)] == [kind]
