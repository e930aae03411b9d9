SLUGS = ["money-in-cents", "no-naive-datetimes"]


def test_several_slugs_give_a_list_of_what_each_gives_alone(repo):
    assert repo.data("show", *SLUGS) == [repo.data("show", slug) for slug in SLUGS]


def test_an_unknown_slug_does_not_cost_the_others(repo):
    text = repo.run("show", "money-in-cent", "no-naive-datetimes").stdout
    assert "Did you mean money-in-cents" in text
    assert repo.data("show", "no-naive-datetimes")["statement"] in text


def test_an_unknown_slug_keeps_its_place_in_the_json(repo):
    missed, _ = repo.data("show", "walrus", "money-in-cents")
    assert (missed["slug"], missed["error"]["code"]) == ("walrus", "not_found")


def test_only_unknown_slugs_are_refused(repo):
    assert repo.error("show", "walrus", "narwhal")["code"] == "not_found"


def test_an_entry_named_twice_prints_once(repo):
    assert repo.run("show", SLUGS[0], SLUGS[0]).stdout == repo.run("show", SLUGS[0]).stdout
