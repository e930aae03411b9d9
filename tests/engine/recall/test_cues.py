import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.recall import cues, unprompted
from memtoad.recall.index import with_index
from tests.support import LESSONS


def brought(project, choose, *given):
    """Return each slug, and whether its entry comes in full."""
    offers = with_index(project, lambda index: choose(index, *given))
    return {offer.entry.slug: offer.is_clear for offer in offers}


def on_code(project, code):
    return brought(project, unprompted.for_identifiers, code)


def on_output(project, output):
    return brought(project, unprompted.for_output, output)


@pytest.mark.parametrize(
    ("cited", "code"),
    [
        ("bulk_insert(rows)", "db.bulk_insert(x)"),
        ("LegacyClient", "new LegacyClient()"),
        ("pickle.loads", "x = six.pickle.loads(y)"),
        ("fsync()", "os.fsync(fd)"),
        ("Arc::make_mut", "let a = Arc::make_mut(&mut b);"),
        ("git push --mirror", "git push backup --mirror"),
        ("left-pad", "npm install left-pad"),
    ],
)
def test_a_name_in_the_rule_brings_the_entry_in_full(project, learn, cited, code):
    learn("zoo", f"Never use `{cited}`.")
    assert on_code(project, code) == {"zoo": True}


@pytest.mark.parametrize(
    ("cited", "code"),
    [
        ("bulk_insert", "bulk_insert_all()"),
        ("return", "return 1"),
        ("src/my_app/a.py", "import my_app"),
        ("setup.py", "git add setup.py"),
        ("3.11.2", "3.11.2"),
    ],
)
def test_plain_words_paths_and_other_names_bring_nothing(project, learn, cited, code):
    learn("zoo", f"Mind `{cited}`.")
    assert on_code(project, code) == {}


def test_a_name_in_the_why_earns_a_line(project, learn):
    learn("zoo", "Write rows singly.\n\n**Why**: `bulk_insert` skipped the triggers.")
    assert on_code(project, "bulk_insert(rows)") == {"zoo": False}


def test_a_name_that_many_entries_use_is_not_distinctive(project, learn):
    learn("zoo", "Never use `bulk_insert`.")
    learn("farm", "Time each bulk insert.")
    assert on_code(project, "bulk_insert(rows)")
    learn("park", "Log each bulk_insert.")
    assert on_code(project, "bulk_insert(rows)") == {}


@pytest.mark.parametrize(
    ("body", "output"),
    [
        ("Wait.\n\n**On error**: `SQLITE_BUSY`, `zzz`", "code=SQLITE_BUSY_TIMEOUT"),
        ("Wait.\n\n**On error**: `pool (size=5) is dry`", "the carpool (size=5)\n is dry!"),
        ("It says `Permission denied\n(publickey)`.", "git: Permission denied (publickey)."),
        ('It says "table <name> has no column named".', "table a has no column named b"),
        ("It raises `VisitError`.", "lark.exceptions.VisitError: x"),
    ],
)
def test_an_error_message_brings_its_entry(project, learn, body, output):
    learn("zoo", body)
    assert on_output(project, output) == {"zoo": True}


@pytest.mark.parametrize("quoted", ["npm run build", "not found", "ValueError"])
def test_other_quotations_are_no_error_messages(project, learn, quoted):
    learn("zoo", f"Mind `{quoted}`.")
    assert on_output(project, f"> {quoted}") == {}


def test_a_message_is_found_at_the_end_of_a_long_output(project, learn):
    learn("zoo", "Wait.\n\n**On error**: `pool is dry`")
    noise = " ".join(f"line{number}" for number in range(50_000))
    assert on_output(project, f"{noise} pool is dry") == {"zoo": True}


@pytest.mark.parametrize("bring", [on_code, on_output])
@pytest.mark.parametrize("label", ["retired May 2026: gone", "superseded by one-database"])
def test_history_has_no_cues(shop, project, learn, bring, label):
    learn("zoo", "Never use `bulk_insert`.\n\n**On error**: `bulk_insert`")
    assert bring(project, "bulk_insert")
    shop.write(LESSONS, shop.read(LESSONS).replace("May 2026", f"May 2026; {label}"))
    assert bring(project, "bulk_insert") == {}


def test_a_rewritten_entry_loses_its_old_cues(shop, project, learn):
    learn("zoo", "Never use `bulk_insert`.")
    assert on_code(project, "bulk_insert")
    shop.write(LESSONS, shop.read(LESSONS).replace("`bulk_insert`", "the fast way"))
    assert on_code(project, "bulk_insert") == {}


@given(st.text(), st.text(), st.text())
def test_an_output_that_holds_a_message_holds_its_anchor(before, message, after):
    assert cues.Cue("error", message).anchor() in cues.anchors_in(before + message + after)
