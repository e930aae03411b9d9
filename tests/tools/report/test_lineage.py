from memtoad.diary.store import Diary
from memtoad.text.dates import Date
from memtoad_tools.report.lineage import chains
from tests.support import DECISIONS, LESSONS


def chains_of(*headings, file=DECISIONS):
    return chains(Diary({file: "".join(f"## {heading}\n\nText.\n\n" for heading in headings)}))


def outline(chain):
    return [(step.slug, *(newer.slug for newer in step.successors)) for step in chain.steps]


def test_a_chain_within_one_month_follows_the_replacements():
    (chain,) = chains_of(
        "c (May 2026)", "b (May 2026; superseded by c)", "a (May 2026; superseded by b)"
    )
    assert outline(chain) == [("a", "b"), ("b", "c"), ("c",)]


def test_two_decisions_merge_into_one_however_that_was_recorded():
    (chain,) = chains_of(
        "c (June 2026)\n\nSupersedes (→ a) and (→ b).",
        "b (May 2026; superseded by c)",
        "a (April 2026)",
    )
    assert outline(chain) == [("a", "c"), ("b", "c"), ("c",)]


def test_a_circle_is_named_as_one():
    (chain,) = chains_of("a (May 2026; superseded by b)", "b (June 2026; superseded by a)")
    assert (chain.circular, outline(chain)) == (True, [("a", "b"), ("b", "a")])


def test_a_folded_decision_keeps_its_date(repo):
    repo.save(decisions=[{"slug": "two-stores", "text": "Add Redis.", "reverses": "one-database"}])
    repo.save(fold=[{"slug": "one-database", "into": "two-stores"}])
    (chain,) = chains(Diary({DECISIONS: repo.read(DECISIONS)}))
    folded, _ = chain.steps
    assert (folded.slug, folded.day, folded.folded) == ("one-database", Date(2026, 1), True)


def test_the_chain_that_changed_last_comes_first():
    found = chains_of("b (May 2025, supersedes a)", "d (May 2026, supersedes c)")
    assert [chain.steps[-1].slug for chain in found] == ["d", "b"]


def test_a_new_rename_comes_after_an_old_replacement():
    found = chains_of("d (May 2026, supersedes c)", "b (May 2025)", "a (May 2024; superseded by b)")
    assert [chain.steps[-1].slug for chain in found] == ["b", "d"]


def test_a_fold_is_told_from_a_rename(repo):
    repo.save(decisions=[{"slug": "two-stores", "text": "Add Redis.", "reverses": "one-database"}])
    repo.save(fold=[{"slug": "one-database", "into": "two-stores"}])
    repo.save(amend=[{"slug": "two-stores", "rename": "redis-as-well"}])
    (chain,) = chains(Diary({DECISIONS: repo.read(DECISIONS)}))
    assert [step.slug for step in chain.steps if step.maybe_renamed] == ["two-stores"]


def test_a_successor_that_is_missing_or_the_entry_itself_makes_no_chain():
    assert chains_of("a (May 2026; superseded by gone)", "b (May 2026; superseded by b)") == []


def test_lessons_alone_make_no_chain():
    assert chains_of("b (May 2026, supersedes a)", file=LESSONS) == []


def test_a_chain_may_be_longer_than_the_call_stack():
    (chain,) = chains_of(*(f"d-{n} (May 2026; superseded by d-{n + 1})" for n in range(2000)))
    assert len(chain.steps) == 2000
