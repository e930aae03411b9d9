import pytest

from tests.support import Repo, context


def on_prompt(repo, prompt, **fields):
    return context(repo.hook("recall", "UserPromptSubmit", prompt=prompt, **fields))


def on_read(repo, path, **fields):
    tool_input = {"file_path": str(repo / path)}
    return context(
        repo.hook("recall", "PreToolUse", tool_name="Read", tool_input=tool_input, **fields)
    )


@pytest.mark.parametrize(
    ("prompt", "slugs"),
    [
        ("add a timestamp to the receipt", ["no-naive-datetimes"]),
        ("store the refund amounts as floats", ["money-in-cents"]),
        ("yes do that", []),
        ("what time is it", []),
        ("fix the service so it can run", []),
        ("make the logo in the readme smaller", []),
    ],
)
def test_a_prompt_brings_only_what_clearly_bears_on_it(repo, prompt, slugs):
    said = on_prompt(repo, prompt)
    assert [entry["slug"] for entry in repo.data("list") if entry["slug"] in said] == slugs


def test_a_file_brings_the_entries_that_apply_to_it_or_cite_it(repo):
    repo.save(lessons=[{"slug": "pool", "rule": "Only `db/pool.py` connects.", "why": "Leaks."}])
    assert "invoices moved by a day" in on_read(repo, "src/billing/deep/a.py")
    assert on_read(repo, "src/mydb/pool.py") == on_read(repo, "../elsewhere.py") == ""
    assert "pool (lesson)" in on_read(repo, "src/db/pool.py")


def test_an_entry_surfaces_once_per_context(repo):
    prompt = "computing a due date"
    assert on_prompt(repo, prompt)
    repo.hook("recall", "SessionStart", source="resume")
    assert on_prompt(repo, prompt) == on_read(repo, "src/billing/a.py") == ""
    assert on_read(repo, "src/billing/a.py", agent_id="sub")
    assert on_prompt(repo, prompt, session_id="../other")
    repo.hook("recall", "SessionStart", source="compact")
    assert on_prompt(repo, prompt)
    repo.data("retire", "no-naive-datetimes")
    assert on_prompt(repo, prompt, session_id="new") == ""


def test_the_summariser_is_told_in_plain_text(repo):
    assert "not yet recorded" in repo.hook("recall", "PreCompact")


def test_the_reminder_is_opt_in_and_fires_once(repo, tmp_path):
    repo.write("src/app.py", "changed")
    assert repo.hook("recall", "Stop") is None
    repo = Repo.with_diary(tmp_path, checkpoint_reminder=True)
    repo.append("README.md", "docs")
    assert repo.hook("recall", "Stop") is None
    repo.write("src/app.py", "changed")
    assert repo.hook("recall", "Stop", stop_hook_active=True) is None
    assert repo.hook("recall", "Stop")["decision"] == "block"
    assert repo.hook("recall", "Stop") is None
    repo.data("note", "Checkpoint.")
    assert repo.hook("recall", "Stop", session_id="next") is None
