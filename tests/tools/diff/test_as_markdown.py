from markdown_it import MarkdownIt

from tests.support import DECISIONS, LESSONS

GUARD = "no-naive-datetimes"
HOSTILE = "`a | <img src=x> ![i](i.png) [l](l) *b* @name #12"


def body(repo):
    repo.commit()
    return repo.run("diff", "main..HEAD").stdout.partition("\n\n")[2]


def test_a_reviewer_reads_what_is_taken_away_first(repo):
    repo.save(
        lessons=[{"slug": "build-in-docker", "rule": "Use `./build`.", "forbid_command": "make"}],
        amend=[{"slug": GUARD, "applies_to": ["src/billing/*.py"], "rename": "keep-zones"}],
        retire=[{"slug": "one-database", "reason": "We have two", "date": "May 2026"}],
    )
    repo.write("src/billing/due.py", "")
    assert body(repo).split("\n\n") == [
        "### Guards weakened (1)",
        f"- `{GUARD}` narrows its paths from `src/billing/**` to `src/billing/*.py`",
        "### Retired (1)",
        "- `one-database` (decision, retired May 2026: We have two): "
        "Everything lives in one Postgres database.",
        "### Guards added (1)",
        "- `build-in-docker` forbids the command `make`",
        "### Added (1)",
        "- `build-in-docker` (lesson): Use `./build`.",
        "### Changed (1)",
        "- `keep-zones`\n  - Applies to, before: `src/billing/**`\n"
        "  - Applies to, after: `src/billing/*.py`",
        "### Renamed (1)",
        f"- `{GUARD}` to `keep-zones`",
        "### Entries about the changed files (1)",
        "- `keep-zones` (lesson): Never call `datetime.utcnow()` in billing code.\n"
        "  - Applies to `src/billing/due.py`\n",
    ]


def test_a_range_that_leaves_the_entries_alone_says_so(repo):
    repo.save(note="Only a note.")
    assert body(repo) == "No committed decision or lesson changed.\n"


def test_a_change_deep_in_a_long_field_is_shown(repo):
    filler = "word " * 200
    repo.save(amend=[{"slug": GUARD, "why": f"{filler}never {filler}"}])
    repo.commit()
    repo.git("branch", "-f", "main")
    repo.save(amend=[{"slug": GUARD, "why": f"{filler}always {filler}"}])
    assert f"Why, after: … {'word ' * 6}always {'word ' * 6}…" in body(repo)


def test_a_users_text_is_text_wherever_it_appears(repo):
    fields = dict.fromkeys(("text", "why", "when", "forbid", "forbid_command"), HOSTILE)
    fields["applies_to"] = [HOSTILE, "src/**"]
    repo.save(
        decisions=[{"slug": "a_new_one", **fields}],
        amend=[{"slug": GUARD, "tags": [HOSTILE], **fields}],
        retire=[{"slug": "one-database", "reason": HOSTILE}],
    )
    repo.append(DECISIONS, f"\n## D-1 — {HOSTILE}\n\nOne.\n\n<script>\n")
    repo.write(f"src/{HOSTILE}\n# name", "")
    parts = []
    for token in MarkdownIt().parse(body(repo)):
        assert token.type.startswith(("heading", "bullet_list", "list_item", "paragraph", "inline"))
        parts += token.children or []
    assert {part.type for part in parts} == {"text", "code_inline"}
    assert not any("@" in part.content for part in parts if part.type == "text")


def test_a_huge_range_is_cut_in_the_markdown_and_whole_in_the_json(repo):
    entry = "\n## rule-{0}\n\n{0} {1}\n\n**Applies to**: `src/**`\n\n**Forbid**: `{1}`\n"
    repo.append(LESSONS, "".join(entry.format(number, "長い " * 150) for number in range(300)))
    repo.write("src/app.py", "")
    text = body(repo)
    assert len(text.encode()) < 60_000
    assert "### Added (300)" in text
    assert text.endswith("more, which `--json` lists.\n")
    assert len(repo.data("diff", "main..HEAD")["added"]) == 300
