from memtoad.hosts.claude_folders import project_slug


def test_each_utf16_unit_that_is_no_letter_or_digit_becomes_a_dash():
    assert project_slug("/a b/é😀") == "-a-b----"


def test_a_long_path_is_cut_and_given_a_hash():
    assert project_slug("a" * 201) == "a" * 200 + "-rkvsv5"
