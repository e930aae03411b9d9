from memtoad_tools.controls import without_controls


def test_colour_codes_are_dropped_whole():
    assert without_controls("\x1b[31mred\x1b[0m\a") == "red"
