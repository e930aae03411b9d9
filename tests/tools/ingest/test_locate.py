from tests.tools.ingest.transcripts import row, session


def test_a_project_without_transcripts_is_no_error(repo):
    assert repo.data("ingest")["transcripts"] == 0


def test_a_named_transcript_has_to_exist(repo):
    assert repo.error("ingest", "missing.jsonl")["code"] == "not_found"


def test_only_this_projects_sessions_are_read(repo):
    session(repo / "api", row("user", "No, always use tabs in Go."))
    session(repo.root.with_name("shop-api"), row("user", "No, always use spaces in C."))
    proposals = repo.data("ingest")["proposals"]
    assert [proposal["rule"] for proposal in proposals] == ["Always use tabs in Go."]
