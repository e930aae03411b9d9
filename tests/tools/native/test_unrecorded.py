def test_sync_names_the_notes_that_the_diary_lacks_and_touches_none(repo, mirror):
    own = {
        "MEMORY.md": "\ufeff# Mine\r\n\r\nFree text",
        "known.md": "---\ntype: project\n---\nAmounts are stored as\nINTEGER cents",
        "reversed.md": "Amounts are not stored as integer cents.",
        "memtoad-state.md": "My own note, with an unlucky name.",
    }
    for name, text in own.items():
        mirror.write(name, text)
    assert repo.data("native", "sync")["not_in_diary"] == ["memtoad-state.md", "reversed.md"]
    assert mirror.read("MEMORY.md").startswith(own.pop("MEMORY.md") + "\r\n\r\n## Project diary\r")
    assert {name: mirror.read(name) for name in own} == own
