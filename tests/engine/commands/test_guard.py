def test_a_guard_can_be_tried_before_its_entry_exists(repo):
    data = repo.data("guard", "test", "new", "--forbid", "hello", "--applies-to", "*.py")
    commit = repo.git("rev-parse", "HEAD")
    hit = {"commit": commit, "file": "src/app.py", "line": 1, "text": "print('hello')"}
    assert (data["slug"], data["commits"], data["hits"]) == ("new", 1, [hit])


def test_what_breaks_a_guard_today_is_counted_and_may_stay(repo):
    repo.sh("yes bad | head -25 > src/old.py; echo 'bad # new' > src/ok.py")
    repo.sh(r"printf 'bad\0' > src/a.bin; git add -A; git commit -qm old")
    trial = ("guard", "test", "new", "--forbid", "bad", "--applies-to", "./**")
    data = repo.data(*trial, cwd=repo / "src")
    tree = data["tree"]
    assert (data["applies_to"], tree["count"], len(tree["first"])) == (["src/**"], 25, 20)
    assert tree["first"][1] == {"file": "src/old.py", "line": 2, "text": "bad"}
    assert "And 5 more.\nCommitted lines may stay" in repo.run(*trial).stdout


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


def test_one_of_a_thing_is_counted_in_the_singular(repo):
    text = repo.run("guard", "test", "new", "--forbid", "hello", "--applies-to", "*.py").stdout
    assert "stopped 1 added line.\nReplayed: 1 recent commit, and" in text
    assert "it watches 1 file, and is broken by 1 line." in text


def test_history_that_git_cannot_read_is_an_error_and_no_clean_result(repo):
    repo.write("src/gone.py", "eval(x)\n")
    repo.commit()
    blob = repo.git("rev-parse", "HEAD:src/gone.py")
    repo.git("rm", "-q", "src/gone.py")
    repo.commit()
    (repo / ".git/objects" / blob[:2] / blob[2:]).unlink()
    error = repo.error("guard", "test", "no-eval", "--applies-to", "src/**", "--forbid", "eval")
    assert error["code"] == "git_failed"
