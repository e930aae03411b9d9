from tests.support import Repo


def test_the_reminder_is_opt_in_and_fires_once(repo, tmp_path):
    repo.write("src/app.py", "changed")
    assert repo.hook("Stop") is None
    repo = Repo.with_diary(tmp_path, checkpoint_reminder=True)
    repo.append("README.md", "docs")
    assert repo.hook("Stop") is None
    repo.write("src/app.py", "changed")
    assert repo.hook("Stop", stop_hook_active=True) is None
    assert repo.hook("Stop")["decision"] == "block"
    assert repo.hook("Stop") is None
    repo.data("note", "Checkpoint.")
    assert repo.hook("Stop", session_id="next") is None
