from tests.support import SESSION


def test_a_state_is_given_with_its_age(repo):
    repo.save(state="Coupons ship on Friday.")
    assert "State (updated today): Coupons ship on Friday." in repo.run("status").stdout


def test_a_missing_state_has_no_age(repo):
    (repo / SESSION).unlink()
    repo.data("note", "Coupons wait for finance.")
    assert "\nNo state yet.\n" in repo.run("status").stdout
