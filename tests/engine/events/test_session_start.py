from tests.support import SESSION, context


def test_a_byte_that_is_not_utf8_in_the_session_file_costs_only_itself(repo):
    with open(repo / SESSION, "ab") as file:
        file.write(b"\n- Ask the caf\xe9.\n")
    briefing = context(repo.hook("SessionStart"))
    assert "Ask the caf\ufffd." in briefing
    assert "no-naive-datetimes" in briefing


def test_a_session_file_in_utf16_is_named_to_the_user(repo):
    (repo / SESSION).write_bytes(repo.read(SESSION).encode("utf-16"))
    assert "not UTF-8" in repo.hook("SessionStart")["systemMessage"]
