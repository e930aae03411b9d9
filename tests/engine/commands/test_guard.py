def test_a_guard_can_be_tried_before_its_entry_exists(repo):
    data = repo.data("guard", "test", "new", "--forbid", "hello", "--applies-to", "*.py")
    commit = repo.git("rev-parse", "HEAD")
    hit = {"commit": commit, "file": "src/app.py", "line": 1, "text": "print('hello')"}
    assert data == {"slug": "new", "commits": 1, "hits": [hit]}


def test_each_hit_is_printed_with_its_place(repo):
    done = repo.run("guard", "test", "no-naive-datetimes", "--line", "utcnow()")
    assert done.stdout.startswith("uncommitted added --line:1: utcnow()\n")


def test_a_pattern_can_be_tried_on_commands(repo):
    samples = ["--command", "time make a", "--command", "echo make a"]
    done = repo.run("guard", "test", "new", "--forbid-command", "make a", *samples)
    assert done.stdout == "denied  time make a\nallowed echo make a\n"


def test_a_command_that_gets_through_is_shown_as_the_pattern_saw_it(repo):
    trial = ("--forbid-command", "gh .*urgent", "--command", 'cd web && gh pr edit -b "urgent"')
    lines = repo.run("guard", "test", "new", *trial).stdout.splitlines()
    assert lines[1:3] == ["  read as: cd web", "  read as: gh pr edit -b TEXT"]


def test_a_pattern_that_stops_no_sample_is_told_how_patterns_match(repo):
    trial = ("--forbid-command", "git push https://", "--command", "git push https://example.com")
    assert "ends where a word does" in repo.run("guard", "test", "new", *trial).stdout
