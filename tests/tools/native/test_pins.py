def test_a_pin_applies_only_where_its_note_exists(memory, home):
    (home / ".claude").mkdir()
    (home / ".claude/memory_pins.txt").write_text("# mine\r\nabsent\r\nOAuth\r\ndb-locks.md\r\n")
    memory.note("old-cart", more="pinned: true\n")
    assert memory.faults() == [("missing_pin", "db-locks.md"), ("missing_pin", "old-cart.md")]
