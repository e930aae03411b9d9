import datetime
import json
import sys
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.store import Diary
from memtoad.diary.write.entry_editor import EntryEditor
from memtoad.diary.write.report import Report
from memtoad.diary.write.session_editor import SessionEditor
from memtoad.text import diff, markdown
from memtoad.text.dates import Date
from memtoad.text.lines import one_line
from memtoad.text.secrets import find_secret
from tests.engine.strategies import file_text, user_text
from tests.support import DECISIONS, DIARY, LESSONS, SESSION, SMALL_DIARY, SOURCE

TODAY = datetime.date.today()
KEY = "AKIA" + "Q7" * 8
REVERSAL = {"slug": "money-as-decimal", "text": "Amounts are decimals.", "why": "Yen."}


def test_a_batch_changes_only_what_it_names(repo):
    batch = {
        "state": "The shop takes refunds.",
        "note": "Refunds needed exact sums.",
        "open_items": ["Tell finance."],
        "close_items": ["add coupons"],
        "decisions": [{**REVERSAL, "reverses": "money-in-cents", "date": "May 2026"}],
    }
    jsonschema.validate(batch, repo.data("save", "--schema"))
    preview = repo.data("save", "--dry-run", stdin=json.dumps(batch))
    assert repo.git("status", "--porcelain") == ""
    saved = repo.save(**batch)

    assert {**preview, "dry_run": False} == saved
    assert repo.read(DECISIONS) == SMALL_DIARY[DECISIONS].replace(
        "## money-in-cents (March 2026)",
        "## money-as-decimal (May 2026)\n\nAmounts are decimals.\n\n"
        "**Why**: Yen. This reverses (→ money-in-cents).\n\n---\n\n"
        "## money-in-cents (March 2026; superseded by money-as-decimal)",
    )
    assert repo.read(SESSION) == (
        f"# Session Context\n\n**Last Updated**: {TODAY}\n\n## Current State\n\n"
        "The shop takes refunds.\n\n## Most Recent Sessions\n\n"
        f"- **{TODAY}** on `main`: Refunds needed exact sums.\n\n"
        "- **2026-03-02** on `main`: Split the cart, so that coupons can be tested alone.\n\n"
        "## Open Items\n\n1. Remove the old cart.\n2. Tell finance.\n"
    )
    again = repo.save(**batch)
    assert (again["added"], again["updated"], again["diff"]) == ([], [], "")
    assert repo.call(["git", "apply", "-R"], saved["diff"]).returncode == 0
    assert repo.git("status", "--porcelain") == ""


def test_line_endings_and_bom_are_kept(repo):
    for name, text in SMALL_DIARY.items():
        repo.write(name, "\ufeff" + text.replace("\n", "\r\n"))
    repo.save(
        note="a\nb",
        open_items=["c\nd"],
        lessons=[{"rule": "e\nf"}],
        decisions=[{"slug": "one-database", "text": "g\nh", "replace": True}],
        retire=[{"slug": "money-in-cents", "reason": "gone (really)"}],
    )
    for name in DIARY:
        assert repo.read(name).startswith("\ufeff#")
        assert "\n" not in repo.read(name).replace("\r\n", "")
    assert repo.data("show", "money-in-cents")["retired"].endswith(": gone [really]")


def test_starters_lose_their_placeholders_and_a_missing_file_is_made(repo):
    for name in DIARY[1:]:
        repo.write(name, next((SOURCE / "template").rglob(f"{name[6:]}.jinja")).read_text())
    (repo / SESSION).unlink()
    repo.save(note="First.", lessons=[{"rule": "Never retry a refund.", "date": "2026-03-02"}])
    assert repo.read(LESSONS).endswith(
        "---\n\n## never-retry-refund (2 March 2026)\n\n**Rule**: Never retry a refund.\n"
    )
    assert repo.data("status")["unfilled"] == [DECISIONS]
    assert repo.data("status")["last_updated"] == str(TODAY)


@given(user_text, user_text, st.lists(user_text.map(one_line), max_size=2, unique=True))
def test_any_text_stays_inside_its_entry(text, why, names):
    editor = EntryEditor(Diary(SMALL_DIARY), Report())
    fields = {"slug": "new", "why": why, "applies_to": names, "tags": names}
    editor.apply(
        {
            "decisions": [{**fields, "text": text}],
            "lessons": [{"slug": "n", "rule": text, "why": "W"}],
        }
    )
    diary = Diary({**SMALL_DIARY, **editor.texts()})
    entry = diary.get("new")
    assert (entry.statement, entry.why, entry.applies_to, entry.tags) == (text, why, names, names)
    assert (diary.get("n").statement, diary.get("n").why, entry.forbid) == (text, "W", "")
    assert len(diary.entries) == 5
    assert not any(map(markdown.conflict_lines, diary.texts.values()))


@given(user_text)
def test_any_text_stays_inside_its_note_item_or_state(text):
    batch = {"state": text, "note": text, "open_items": [text]}
    written = SessionEditor(SMALL_DIARY[SESSION], Report()).apply(batch, "fix/(a)`b")
    session = Diary({SESSION: written}).session
    assert (session.state, session.open_items[2:], len(session.notes)) == (text, [text], 2)
    assert (session.notes[0].text, session.notes[0].branch) == (text, "fix/(a)`b")
    assert SessionEditor(written, Report()).apply(batch, "fix/(a)`b") is None


@given(file_text, file_text)
def test_a_diff_holds_exactly_the_changed_lines(before, after):
    def lines(text):
        return text.removesuffix("\n").split("\n") if text else []

    rows = diff.unified("f", before, after).split("\n")[2:]
    added, removed = ([row[1:] for row in rows if row[:1] == sign] for sign in "+-")
    assert sorted(lines(before) + added) == sorted(lines(after) + removed)


def test_dated_notes_find_their_place(repo):
    repo.save(
        notes=[{"text": t, "date": t, "tags": ["acme"]} for t in ("2026-01-05", "2026-04-01")]
    )
    notes = Diary({SESSION: repo.read(SESSION)}).session.notes
    assert [(n.day, n.tags) for n in notes] == [
        (Date(2026, 4, 1), ["acme"]),
        (Date(2026, 3, 2), []),
        (Date(2026, 1, 5), ["acme"]),
    ]


def test_repeats_twins_and_reversals(repo):
    assert repo.save(decisions=[{"text": "amounts are stored as integer  cents"}])["skipped"] == [
        "money-in-cents"
    ]
    twin = repo.save(decisions=[{"text": "Store all amounts as integer cents.", "why": "Sums."}])
    assert "close to money-in-cents" in twin["warnings"][0]
    same = {"text": "Everything lives in one Postgres database.", "why": "Redis"}
    reversal = repo.save(decisions=[{**same, "reverses": "one-database"}])
    assert (len(reversal["added"]), reversal["warnings"]) == (1, [])


def test_entities_have_one_status_and_share_facts(repo):
    for name, status in (("Acme Shop", "rollout"), ("beta", "rollout"), ("Acme Shop", "live")):
        saved = repo.save(entities=[{"name": name, "status": status, "facts": ["Pays monthly."]}])
    assert saved["warnings"] == []
    for name, status in (("Acme Shop", "live"), ("beta", "rollout")):
        assert {e["statement"] for e in repo.data("list", "--tag", name)} == {
            status,
            "Pays monthly.",
        }


@pytest.mark.parametrize(
    ("stdin", "code"),
    [
        ("", "invalid_batch"),
        ("[]", "invalid_batch"),
        ("[" * 100_000, "invalid_batch"),
        ('{"note": "a", "note": "b"}', "invalid_batch"),
        ('{"note": 1}', "invalid_batch"),
        ('{"note": " "}', "invalid_batch"),
        ('{"note": "\\ud800"}', "invalid_batch"),
        ('{"notes": [{"text": "a", "date": "01/02/2026"}]}', "invalid_batch"),
        ('{"note": "a", "colour": "red"}', "invalid_batch"),
        ('{"lessons": [{"rule": "a", "forbid": "("}]}', "invalid_batch"),
        ('{"lessons": [{"rule": "a", "slug": "a b"}]}', "invalid_batch"),
        ('{"lessons": [{"rule": "a", "slug": "Money-In-Cents"}]}', "slug_exists"),
        ('{"note": "a", "decisions": [{"text": "a", "reverses": "nothing"}]}', "not_found"),
        ('{"open_items": ["a"], "close_items": ["a"], "note": "%s"}' % ("x" * 70_000), "too_large"),
        ('{"fold": [{"slug": "one-database", "into": "money-in-cents"}]}', "not_reversed"),
        (json.dumps({"note": f"Use {KEY}"}), "secret"),
    ],
    ids=lambda value: value[:40],
)
def test_a_refused_batch_writes_nothing(repo, stdin, code):
    error = repo.error("save", stdin=stdin)
    assert error["code"] == code
    assert KEY not in error["message"]
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("text", "code"),
    [("<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n", "conflict_markers"), (b"caf\xe9", "not_utf8")],
)
def test_a_damaged_diary_is_not_written(repo, text, code):
    repo.write(LESSONS, text)
    before = repo.snapshot()
    assert repo.error("note", "x")["code"] == code
    assert repo.snapshot() == before
    assert repo.run("list").returncode == (code == "not_utf8")


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "a1B2" * 9,
        "sk-ant-api03-" + "x1Y" * 10,
        "-----BEGIN RSA " + "PRIVATE KEY-----",
        "postgres://app:" + "s3cretpw@db/shop",
        "DB_PASSWORD=" + "hunter2",
        "the password is " + "Tr0ub4dor&3",
        'password = "' + 'correcthorse"',
        "**Password:** " + "Xk9mP2vLq8Rt",
        "DB_PASS=" + "Xk9mP2vLq8Rt",
        "the password is: " + "Xk9mP2vLq8Rt",
        "ENCRYPTION_KEY=" + "0a1b" * 8,
        "SECRET_KEY = 'django-" + "x(9f!k2m)q7z'",
        "mysql --password " + "Xk9mP2vLq8Rt",
        "curl -u admin:" + "Xk9mP2vLq8Rt",
        "Authorization: Bearer " + "abc123def456ghi789jkl012",
    ],
)
def test_secrets_are_recognised(text):
    assert find_secret(f"See {text} for this.")


@pytest.mark.parametrize(
    "text",
    [
        "The password is AES-256-GCM encrypted; the secret is prod/db/password-v2 in the vault.",
        "postgres://postgres:postgres@localhost/test, and the private key is id_ed25519_deploy",
        "The token is refreshed hourly, and the password: required.",
        "password = os.environ['DB_PASSWORD'] and api_key=$API_KEY and token: <your-token>",
        "postgres://user:password@localhost and https://example.com:8080/a@b",
        "The secret is base64-encoded; the password is bcrypt-hashed, the token is sha256-signed.",
        "task-runner-configuration-for-all-the-nightly-jobs uses token=settings.token",
    ],
)
def test_talk_of_secrets_is_not_one(text):
    assert find_secret(text) is None


def test_an_override_leaves_a_marker_that_check_honours(repo):
    repo.data("add", "lesson", f"The sample key {KEY} is public.", "--slug", "k", "--allow-secrets")
    assert repo.data("check")["errors"] == []
    assert repo.data("show", "k")["statement"] == f"The sample key {KEY} is public."
    repo.write(LESSONS, repo.read(LESSONS).replace(markdown.ALLOW_SECRET, ""))
    assert [error["code"] for error in repo.data("check", code=1)["errors"]] == ["secret"]


def test_twelve_parallel_saves_all_land(repo):
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda n: repo.save(note=f"n{n}", lessons=[{"rule": f"r{n}"}]), range(12)))
    assert (repo.data("status")["lessons"], repo.data("status")["notes"]) == (13, 13)


@pytest.mark.parametrize("on_limit", ["SIG_IGN", "SIG_DFL"], ids=["full disk", "kill"])
def test_a_write_that_is_cut_short_leaves_the_old_files(repo, on_limit):
    limited = (
        "import resource, signal, sys; sys.path.insert(0, sys.argv[1]); "
        "from memtoad.commands import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)); "
        f"signal.signal(signal.SIGXFSZ, signal.{on_limit}); sys.exit(main(['save']))"
    )
    batch = json.dumps({"decisions": [{"text": "Small."}], "note": "long " * 4000})
    done = repo.call([sys.executable, "-B", "-c", limited, SOURCE], batch)
    assert done.returncode != 0
    assert {name: repo.read(name) for name in DIARY} == SMALL_DIARY
    repo.data("note", "Later.")
    assert repo.git("status", "--porcelain") == f"M {SESSION}"


def test_undo_takes_back_only_the_last_save(repo):
    repo.data("note", "Stays.")
    before = repo.snapshot()
    repo.save(note="Goes.", decisions=[{**REVERSAL, "reverses": "money-in-cents"}])
    repo.data("undo")
    assert repo.snapshot() == before
    assert repo.error("undo")["code"] == "nothing_to_undo"

    repo.save(note="Goes.", decisions=[REVERSAL])
    repo.write(DECISIONS, repo.read(DECISIONS).replace("Redis", "Valkey"))
    repo.append(SESSION, "3. By hand.\n")
    repo.data("undo")
    assert repo.read(DECISIONS) == SMALL_DIARY[DECISIONS].replace("Redis", "Valkey")
    assert repo.read(SESSION) == before[SESSION].decode() + "3. By hand.\n"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [(DECISIONS, "Yen.", "Yen, and won."), (SESSION, "Goes.", "Wholly different words.")],
)
def test_undo_refuses_when_its_text_was_edited(repo, name, old, new):
    repo.save(note="Goes.", open_items=["Too."], decisions=[REVERSAL])
    repo.write(name, repo.read(name).replace(old, new))
    before = repo.snapshot()
    assert repo.error("undo")["code"] == "edited_since"
    assert repo.snapshot() == before


def test_tidy_folds_only_pairs_that_nothing_relies_on(repo):
    other = {"slug": "two-databases", "text": "Add a replica.", "reverses": "one-database"}
    repo.save(decisions=[{**REVERSAL, "reverses": "money-in-cents", "tags": ["m"]}, other])
    repo.write("src/app.py", "# see one-database\n")
    pairs = {pair["slug"]: pair for pair in repo.data("tidy")}
    assert pairs["one-database"]["reason"] == "it is relied on by src/app.py"

    repo.save(fold=[{"slug": "money-in-cents", "into": "money-as-decimal"}])
    folded = repo.data("show", "money-in-cents")
    assert folded["text"] == pairs["money-in-cents"]["after"]
    assert (folded["slug"], folded["status"], folded["tags"]) == (
        "money-as-decimal",
        "active",
        ["m"],
    )
    assert "integer cents" in folded["why"]
    assert "Floats drifted" in folded["why"]
    assert [pair["slug"] for pair in repo.data("tidy")] == ["one-database"]


def test_a_derived_slug_is_lower_case_and_any_tag_can_repeat(repo):
    lesson = {"rule": "Don't poll the café at 20 ℃.", "tags": ["status"]}
    assert repo.save(lessons=[lesson])["added"] == ["dont-poll-cafe-20-c"]
    assert repo.save(lessons=[lesson])["skipped"] == ["dont-poll-cafe-20-c"]
