import pytest

from memtoad.recall import unprompted
from memtoad.recall.index import with_index
from tests.support import LESSONS

HISTORY = pytest.mark.parametrize("label", ["retired May 2026: gone", "superseded by one-database"])


def on_prompt(project, prompt):
    offers = unprompted.for_prompt(
        with_index(project, lambda index: unprompted.read(index, prompt))
    )
    return [offer.entry.slug for offer in offers]


def on_file(project, path):
    offers = with_index(project, lambda index: unprompted.for_files(index, [path])).offers
    return [offer.entry.slug for offer in offers]


def guards(project, path):
    entries = with_index(project, lambda index: unprompted.guarding(index, path))
    return [entry.slug for entry in entries]


def label_the_lesson(shop, label):
    shop.write(LESSONS, shop.read(LESSONS).replace("February 2026", f"February 2026; {label}"))


@pytest.fixture
def large(learn):
    for number in range(30):
        learn(f"crate-{number}", f"Keep crate {number} away from the cold store.")


@pytest.mark.parametrize(
    ("prompt", "slugs"),
    [
        ("add a timestamp to the receipt", ["no-naive-datetimes"]),
        ("store the refund amounts as floats", ["money-in-cents"]),
        ("yes do that", []),
        ("what time is it", []),
        ("fix the service so it can run", []),
        ("make the logo in the readme smaller", []),
    ],
)
def test_a_prompt_brings_only_what_clearly_bears_on_it(project, prompt, slugs):
    assert on_prompt(project, prompt) == slugs


@HISTORY
def test_history_is_not_offered_on_a_prompt(shop, project, large, label):
    # So strong a match would pass the bar even when it is ranked down.
    prompt = "adding a timestamp, computing a due date in billing code with naive datetimes"
    assert on_prompt(project, prompt) == ["no-naive-datetimes"]
    label_the_lesson(shop, label)
    assert on_prompt(project, prompt) == []


def test_words_from_different_sentences_are_too_little_evidence(project, learn, large):
    learn("zoo", "The walrus needs a wide tank with a ramp. Buy herring on Mondays.")
    assert on_prompt(project, "walrus tank ramp") == ["zoo"]
    assert on_prompt(project, "walrus herring") == []


def test_one_word_is_not_enough_however_well_it_scores(project, learn, large):
    learn("walrus", "Walrus.\n\n**When**: walrus, walrus, walrus")
    assert on_prompt(project, "walrus") == []


def test_a_few_words_of_a_long_prompt_are_not_enough(project, learn, large):
    learn("zoo", "The walrus needs a wide tank with a ramp.")
    rest = " ".join(f"other{number}" for number in range(12))
    assert on_prompt(project, f"walrus tank ramp {rest}") == []


def test_a_far_weaker_match_is_left_out(project, learn, large):
    learn("zoo", "The walrus needs a wide tank with a ramp.")
    learn("fuel", "Fill the tank.")
    assert on_prompt(project, "walrus tank ramp") == ["zoo"]


def test_a_prompt_brings_at_most_three(project, learn, large):
    for number in range(5):
        learn(f"zoo-{number}", "A rule.\n\n**When**: walrus tank ramp")
    assert len(on_prompt(project, "walrus tank ramp")) == 3


def test_a_file_brings_the_closest_entries_first(project, learn):
    scopes = ["**", "**/*.py", "lib/**", "**/tax/", "lib/tax/*.py", "lib/{tax,fee}/a.py"]
    for number, scope in enumerate(scopes):
        learn(f"scope-{number}", f"A rule.\n\n**Applies to**: `{scope}`")
    learn("cites", "Mind `lib/tax/a.py`.")
    found = with_index(project, lambda index: unprompted.for_files(index, ["lib/tax/a.py"]))
    order = ["scope-5", "cites", "scope-4", "scope-3", "scope-2", "scope-1", "scope-0"]
    assert [name.slug for name in found.names] == order
    assert [offer.entry.slug for offer in found.offers] == order[:5]


@pytest.mark.parametrize("bring", [on_file, guards])
@HISTORY
def test_history_has_no_say_on_a_file(shop, project, bring, label):
    assert bring(project, "src/billing/a.py") == ["no-naive-datetimes"]
    label_the_lesson(shop, label)
    assert bring(project, "src/billing/a.py") == []


@pytest.mark.parametrize("bring", [on_file, guards])
def test_an_excluded_file_brings_nothing(project, learn, bring):
    learn("zoo", "A rule.\n\n**Applies to**: `lib/**`, `!lib/gen/`\n**Forbid**: `x`")
    assert bring(project, "lib/a.py") == ["zoo"]
    assert bring(project, "lib/gen/a.py") == []


def test_only_an_entry_with_a_pattern_guards(project, learn):
    learn("advice", "A rule.\n\n**Applies to**: `src/**`")
    assert guards(project, "src/billing/a.py") == ["no-naive-datetimes"]


def test_a_cited_folder_is_no_scope(project, learn):
    learn("zoo", "It happened in `lib/tax/`.")
    assert on_file(project, "lib/tax/a.py") == []


def on_work(project, text, expected=(), before=""):
    offers = with_index(project, lambda index: unprompted.for_work(index, text, expected, before))
    return [offer.entry.slug for offer in offers]


def test_only_the_words_that_an_edit_adds_count(project, learn, large):
    learn("zoo", "The walrus needs a wide tank with a ramp.")
    assert on_work(project, "walrus = Tank(ramp, wide)") == ["zoo"]
    assert on_work(project, "walrus = Tank(ramp, wide)", before="walrus = Tank(ramp)") == []


def test_work_needs_less_in_common_with_an_entry_that_a_prompt_pointed_to(project, learn, large):
    learn("zoo", "The walrus needs a wide tank with a ramp.")
    code = "walrus = Tank(ramp, wide, alpha, beta, gamma, delta)"
    assert on_work(project, code) == []
    assert on_work(project, code, expected=["zoo"]) == ["zoo"]
