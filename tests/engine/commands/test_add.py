from tests.engine.diary.saving import KEY


def test_options_become_the_fields_of_the_entry(repo):
    repo.data("add", "lesson", "Use", "zones.", "--slug", "z", "--tag", "a", "--applies-to", "*.py")
    entry = repo.data("show", "z")
    assert (entry["statement"], entry["tags"], entry["applies_to"]) == (
        "Use zones.",
        ["a"],
        ["*.py"],
    )


def test_an_allowed_secret_reads_back_without_its_marker(repo):
    repo.data("add", "lesson", f"The sample key {KEY} is public.", "--slug", "k", "--allow-secrets")
    assert repo.data("show", "k")["statement"] == f"The sample key {KEY} is public."


def test_an_entry_can_be_pinned_and_given_error_texts(repo):
    repo.data("add", "lesson", "Quote paths.", "--pin", "--on-error", "a, b", "--on-error", "`c`")
    entry = repo.data("show", "quote-paths")
    assert (entry["pinned"], entry["on_error"]) == (True, ["a, b", "`c`"])
