import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.store import Diary
from memtoad.diary.write.batch import validate
from memtoad_tools.ingest.corrections import correction
from memtoad_tools.ingest.proposals import Proposals
from tests.tools.ingest.transcripts import TOKEN, TRACE, ran, row


@pytest.mark.parametrize(
    "steps",
    [
        [*ran("make", TRACE), *ran("git add -A")],
        [*ran("make", TRACE), *ran("git status"), *ran("make")],
        [*ran("ls a", "No such file"), *ran("mkdir a"), *ran("ls a")],
        [*ran("pytest", TRACE), *ran("pytest tests/one.py")],
        [*ran("make", "Not allowed", toolDenialKind="user-rejected"), *ran("make -j2")],
        [row("user", "No, always use tabs.", isSidechain=True)],
        [row("user", "No, always use tabs.", isMeta=True)],
        [row("user", "No, always use tabs.", isCompactSummary=True)],
        [row("user", "Add a login page, and never log emails.")],
        [*ran("mysql shop", "Access denied"), *ran("mysql shop -phunter22")],
        [*ran("deploy", "Error: no auth"), *ran(f"deploy -v {'x ' * 90}{TOKEN}")],
        [*ran("deploy", "Error: no auth"), *ran("export DB_PASS=swordfish"), *ran("deploy")],
    ],
)
def test_noise_and_secrets_propose_nothing(rules, steps):
    assert rules(*steps) == []


@given(st.text(), st.text(max_size=10) | st.just("2026-02-30"))
def test_any_correction_makes_a_batch_that_save_accepts(text, day):
    proposals = Proposals(Diary({}), "/shop")
    proposal = correction(f"No, always use tabs. {text}", day, replying=True)
    proposals.offer(proposal, [text])
    batch = proposals.batch(proposals.ranked())
    validate(batch)
    assert len(batch["lessons"]) + proposals.secrets == 1
