import pytest

from tests.tools.importers.driver import markdown_entries as entries


def slugs(text):
    return [record.slug for record in entries(text)]


@pytest.mark.parametrize(
    "text",
    [
        "# Log\n\nThis file grows.\n\n## Count cents\n\nA.\n\n## Pin images\n\nB.\n",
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
    [record] = entries("## 2026-03-02\n\n### Shop\n\n- Always count cents\n")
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


def twice(shape):
    return shape.replace("@", "Count cents") + shape.replace("@", "Pin images")


@pytest.mark.parametrize(
    "text",
    [
        twice("## @\n\nWe do.\n\n| Alternative | Why not |\n|-|-|\n| **Big queue** | Costly |\n\n"),
        twice("## @\n\nWe do.\n\n### Rejected\n\n- Never use a big queue\n- Avoid a small one\n\n"),
        twice("## @\n\n**Area**: shop\n\n### Gist\nA.\n\n### Then\n- Source: B\n- File: C\n\n"),
        twice("## Karar\n\n* @\n\n## Neden\n\n* One\n* Two\n\n"),
        twice("## @\n\n## Problem\n\nA.\n\n## Fix\n\nB.\n\n"),
        twice("### 2025-03-04T09:15:00+02:00 - @\n- Rule: A.\n"),
        twice("## [2025-03-04 09:15] @\nA.\n"),
        twice("[2025-03-04 09:15:00] - @.\n"),
        twice("## Lesson — @\n\nA.\n\n"),
        twice("## @\n\n- `a.go` - starts it\n- `b.go` - ends it\n\n"),
        "| Title |\n|-|\n| Count cents |\n| Pin images |\n\n" + twice("## @\nA.\n"),
        "## Templates\n\n### ADR-XXX: Name\n\n**Context:** A\n\n" + twice("## @\nA.\n"),
    ],
)
def test_a_record_keeps_its_parts_and_furniture_is_no_record(text):
    names = [record.slug for record in entries(f"# Decisions\n\n{text}", "DECISIONS.md")]
    assert [name.removeprefix("karar-") for name in names] == ["count-cents", "pin-images"]


@pytest.mark.parametrize("name", [".clinerules/net.md", "LESSONS.md", "net.md"])
def test_the_rule_under_a_title_is_kept(name):
    text = "# Network\n\nGo through the proxy.\n\n## Reading\n\nA.\n\n## Writing\n\nB.\n"
    assert "Go through the proxy." in entries(text, name)[0].text


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("docs/2025-03-04-0915-count-whole-cents.md", "Money"),
        ("lessons/lesson-4f2a9c01.md", "Count whole cents"),
        ("notes/0007.md", "7. Count whole cents"),
    ],
)
def test_a_file_with_the_parts_of_a_record_is_one(name, title):
    text = f"# {title}\n\n## Problem\n\n- Never A\n- Never B\n\n## Solution\n\nC.\n"
    assert [record.slug for record in entries(text, name)] == ["count-whole-cents"]


@pytest.mark.parametrize("key", ["applyTo", "GLOBS", "fileMatchPattern", "scope", "files"])
@pytest.mark.parametrize("trigger", ["description", "read_when", "When", "triggers"])
def test_front_matter_is_read_in_any_folder(key, trigger):
    text = f"---\n{key}: **/*.sql, db/**\n{trigger}:\n  - migrating\n---\nBuild it slowly.\n"
    [record] = entries(text, "any/a.md")
    assert (record.applies_to, record.when) == (["**/*.sql", "db/**"], "migrating")


@pytest.mark.parametrize(
    ("scope", "paths"), [("`src/**`, *.py", ["src/**", "*.py"]), ("the whole shop", [])]
)
def test_a_scope_of_paths_is_applies_to(scope, paths):
    [record] = entries(f"## Count cents\n\n**Tags:** tax, vat\n**Scope:** {scope}\n\nFloats drift.")
    assert (record.applies_to, record.tags) == (paths, ["tax", "vat"])
    assert (scope in record.text) == (not paths)
    assert record.text.endswith("Floats drift.")


def test_paths_below_a_scope_are_read():
    [record] = entries("---\nscope:\n  globs:\n    - src/**\n---\nCount cents.\n", "a.md")
    assert (record.text, record.applies_to) == ("Count cents.", ["src/**"])


@pytest.mark.parametrize("name", ["audit-log", "lessons-from-the-outage"])
def test_a_record_is_no_log_for_a_word_in_its_name(name):
    text = "---\ntitle: Ours\nread_when: auditing\n---\n## Rules\n\n- Never A b\n- Never C d\n"
    assert len(entries(text, f"docs/{name}.md")) == 1


@pytest.mark.parametrize(
    "topic",
    ["2026-03-02 - Never audited", "Do's and don'ts", "Why the build was not green for days"],
)
def test_a_heading_that_only_holds_a_negation_forbids_nothing(topic):
    assert slugs(f"## {topic}\n\n### 2026-03-03 - Count cents\n\nA.\n") == ["count-cents"]


def test_a_file_in_a_folder_of_records_stays_whole():
    text = "# Checks\n\n" + twice("## @ before each run of the checks\n\nA.\n\n")
    assert len(entries(text, "memories/ci.md")) == 1


def test_headings_after_a_files_only_lesson_are_its_parts():
    text = "## Lesson — Count cents\n\n**Tags:** tax\n\n# Cents\n\n## In March\n\nA.\n\n## Then\nB."
    assert [record.slug for record in entries(text, "lessons/l-1.md")] == ["count-cents"]


def test_a_dated_part_stays_with_the_bold_claim_above_it():
    assert len(entries(twice("**@ always**\n\nSymptom (2026-03-02): A.\n\n"), "GOTCHAS.md")) == 2


def test_a_blank_row_under_template_is_no_entry():
    table = "| Date | Lesson |\n|-|-|\n| {} | {} |\n\n".format
    text = (
        f"## Template\n\n{table('YYYY-MM-DD', 'What')}## All\n\n{table('2026-03-02', 'Pin tags')}"
    )
    assert slugs(text) == ["pin-tags"]


@pytest.mark.parametrize(
    ("other", "count"),
    [
        ("## Mail\n\n- Never send at night\n- Always sign\n", 4),
        ("## Mail\n\nAll of this has gone.\n\n- Never send at night\n- Always sign\n", 2),
    ],
)
def test_lists_under_topics_are_cut_only_if_the_whole_file_is_such_lists(other, count):
    text = f"## Tax\n\n- Never use floats\n- Always round last\n\n{other}"
    assert len(entries(text, "LESSONS.md")) == count


def test_an_example_stays_with_the_rule_above_it():
    [record] = entries("# Docs\n\n## Comments\n\nWrite them.\n\n## Example\n\nSo.", "rules/a.md")
    assert record.text.endswith("So.")


def test_a_link_to_a_deprecated_page_ends_nothing():
    [record] = entries("- Never mix them; read [Unions (Deprecated)](u.md)\n")
    assert not record.retired


def test_a_numbered_list_stays_whole_in_a_reason():
    [record] = entries("## Count cents\n\nA.\n\nWhy: twice\n\n1. **Drift**: B\n2. **Tax**: C\n")
    assert record.why.endswith("1. **Drift**: B\n2. **Tax**: C")


def test_a_record_without_a_title_has_the_date_of_its_first_line():
    text = twice("## Decision\n\n* [2025-04-01 17:54:50] @\n\n## Rationale\n\n* A\n\n")
    assert {record.date for record in entries(text)} == {"2025-04-01"}


def test_a_table_that_only_cites_records_is_no_index():
    table = "| Was | Status | Now |\n|-|-|-|\n| Floats | Gone | D-1 |\n| Tags | Gone | D-2 |\n"
    text = f"## Earlier\n\nThese ended:\n\n{table}\n## D-1: Count cents\nA\n## D-2: Pin images\nB"
    assert "| Floats | Gone | D-1 |" in entries(text)[0].text


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        ("## [LRN-20260302-001] best_practice\n\nCount cents.", "best-practice-count-cents"),
        ("## Green tests ≠ safe release\n\nA.", "green-tests-not-safe-release"),
    ],
)
def test_a_name_says_what_its_record_does(text, slug):
    assert slugs(text) == [slug]


def test_a_bullet_that_forbids_by_itself_gets_no_second_negation():
    first, second = entries("## MUST NOT\n\n1. MUST NOT store cards.\n2. Retry a payment.\n")
    assert (first.text, second.text) == ("MUST NOT store cards.", "MUST NOT: Retry a payment.")
    assert [record.slug.split("-").count("not") for record in (first, second)] == [1, 1]


@pytest.mark.parametrize(
    ("split", "count"), [("file", 1), (None, 2), ("sections", 2), ("items", 4)]
)
def test_split_settles_the_level(split, count):
    assert len(entries(twice("## @\n\n- It is small\n- It is fast\n\n"), split=split)) == count


def test_a_record_that_is_too_long_falls_to_its_sections():
    long = "word " * 8_000
    records = entries(f"# Big\n\n## Problem\n\n{long}\n\n## Fix\n\n{long}\n", "solutions/big.md")
    assert [record.text.count("word") + record.why.count("word") for record in records] == [
        8000
    ] * 2


def test_tags_that_are_stated_twice_add_up():
    [entry] = entries("## Close the pool\n\n**Tags:** manual\n\nIt leaks. Tags: db, node\n")
    assert (entry.text, entry.tags) == ("Close the pool\n\nIt leaks.", ["manual", "db", "node"])


def test_a_heading_right_below_an_html_tag_starts_an_entry():
    text = '## Count cents\n\nFloats drift.\n\n<a id="pin"></a>\n## Pin images\n\nTags move.\n'
    assert [entry.slug for entry in entries(text)] == ["count-cents", "pin-images"]
