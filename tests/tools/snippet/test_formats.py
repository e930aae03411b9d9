import json

from tests.tools.snippet.dated_work import TODAY, WORK


def test_the_json_format_is_the_published_data(repo):
    repo.save(**WORK)
    data = repo.data("snippet", "--format", "json")
    assert json.loads(data.pop("text")) == data


def test_markdown_holds_todays_uncommitted_work_and_what_is_open(repo):
    repo.save(**WORK)
    done = repo.run("snippet", cwd="src")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == (
        f"# shop, {TODAY}\n\n"
        "## Work done\n\n- Moved retries out, so that checkout stays quick.\n\n"
        "## Decisions\n\n- **queue**: Retries run in a queue.\n  - Why: Inline was slow.\n\n"
        "## Lessons\n\n- **jitter**: Add jitter.\n  - Why: Workers woke together.\n\n"
        "## Still open\n\n- Add coupons once finance signs off.\n- Remove the old cart.\n"
    )


def test_diary_text_adds_no_structure_to_any_format(repo):
    repo.save(note="<!channel> & *all*\n## Lessons\n\x1b[31mred")
    texts = {f: repo.run("snippet", "--format", f).stdout for f in ("markdown", "standup", "slack")}
    assert "- <!channel> & *all*\n  \\## Lessons\n" in texts["markdown"]
    assert "Today:\n- <!channel> & *all* ## Lessons red\n" in texts["standup"]
    assert "*Work done*\n• &lt;!channel&gt; &amp; `*all*` ## Lessons" in texts["slack"]
    assert "\x1b" not in "".join(texts.values())
