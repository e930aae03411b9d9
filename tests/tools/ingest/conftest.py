import pytest

from memtoad.diary.store import Diary
from memtoad.diary.write.batch import validate
from memtoad_tools.ingest.mining import mine
from memtoad_tools.ingest.proposals import Proposals
from tests.tools.ingest.transcripts import write
from tests.tools.inline_repo import InlineRepo


@pytest.fixture
def repo(repo):
    return InlineRepo(repo.root)


@pytest.fixture
def rules(tmp_path):
    def mined(*rows):
        proposals = Proposals(Diary({}), "/shop")
        mine([write(tmp_path / "s.jsonl", rows)], proposals, lambda _: None)
        validate(proposals.batch(proposals.ranked()))
        return [proposal.rule for proposal in proposals.ranked()]

    return mined
