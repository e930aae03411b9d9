import shutil

import pytest

from memtoad.diary.stale.survey import defines
from tests.support import LESSONS

TAX_IS_GONE = ["`src/tax.py` no longer exists"]
NAME_IS_GONE = ["`compute_tax` is no longer in the code"]
UNFETCH = "git submodule -q deinit -f src"
BOTH = "Round in `src/tax.py`, with `compute_tax`."


@pytest.mark.parametrize(
    "body",
    [
        "Round in src/tax.py.",
        "Round at `src/tax.py:12`.",
        "Never use floats in `src/tax.py`.",
        "Delete rates only through `src/tax.py`.",
        "Round half up.\n\n**Why**: See [the code](../src/tax.py).",
        "Round half up.\n\n**Applies to**: `src/tax.py`",
        "Round in `src/tax.py`. Read `tax.py` first.",
    ],
)
def test_a_deleted_file_is_marked_once(shop, body):
    shop.record(body)
    assert shop.marks() == []
    shop.change("rm src/tax.py")
    assert shop.marks() == TAX_IS_GONE


@pytest.mark.parametrize("cited", ["compute_tax", "tax.compute_tax(x)", "src/tax.py::compute_tax"])
def test_an_identifier_that_left_the_code_is_marked(shop, cited):
    shop.record(f"Round with `{cited}`.")
    shop.change("echo 'def compute_tax_v2(): ...' > src/tax.py")
    assert shop.marks() == NAME_IS_GONE


def test_an_identifier_that_moved_to_an_untracked_file_lives(shop):
    shop.record("Round with `compute_tax`.")
    shop.sh("cp src/tax.py src/new.py && echo > src/tax.py")
    assert shop.marks() == []


@pytest.mark.parametrize(
    "script",
    [
        "mv src/tax.py src/vat.py && echo 'vat.py -diff' > .gitattributes",
        "mkdir changelog && mv src/tax.py changelog/views.py",
        "git rm -q --cached src/tax.py && echo tax.py > .gitignore",
    ],
)
def test_an_identifier_lives_in_a_file_that_a_plain_search_passes_over(shop, script):
    shop.record("Round with `compute_tax`.")
    shop.change(script)
    assert shop.marks() == []


@pytest.mark.parametrize("script", ["true", UNFETCH, f"{UNFETCH} && git sparse-checkout set diary"])
def test_what_went_into_a_submodule_is_not_gone(shop, script):
    shop.record(f"{BOTH}\n\n**Why**: Cents went missing.")
    shop.sh("cp -r src ../lib && cd ../lib && git init -q && git add . && git commit -qm Split")
    shop.change("git rm -rq src && git -c protocol.file.allow=always submodule -q add ../lib src")
    shop.sh(script)
    assert shop.data("check")["warnings"] == []


def test_a_link_to_an_empty_folder_is_no_submodule(shop):
    shop.sh("mkdir ../empty && ln -s ../empty data")
    shop.record("See `data/rates.csv`.\n\n**Why**: Cents went missing.")
    assert [found["code"] for found in shop.data("check")["warnings"]] == ["dead_path"]


def test_a_changelog_does_not_keep_an_identifier_alive(shop):
    shop.record("Round with `compute_tax`.")
    shop.write("changelog.d/12.removal.txt", "compute_tax")
    shop.change("rm src/tax.py && echo compute_tax | tee CHANGELOG > NOTES.md")
    assert shop.marks() == NAME_IS_GONE


def test_a_deletion_counts_before_it_is_committed(shop):
    shop.record(BOTH)
    shop.sh("rm src/tax.py")
    assert shop.marks() == TAX_IS_GONE + NAME_IS_GONE


def test_what_came_back_is_not_marked(shop):
    shop.record(BOTH)
    shop.change("rm src/tax.py")
    shop.git("revert", "--no-edit", "HEAD")
    assert shop.marks() == []


@pytest.mark.parametrize(
    "body",
    [
        "See `other/repo.py` and `never_here`.",
        "The library's `vat_rate` is slow.",
        "`src/tax.py` was removed.",
        "Never call `compute_tax`.",
        "Do not bring back `compute_tax`; we removed it.",
        "Round once.\n\n**Why**: Keeping `compute_tax` was rejected.",
        "Round first.\n\n**Applies to**: `src/**`\n**Forbid**: `compute_tax`",
        "`compute_tax` rounds badly.\n\n**Forbid**: `\\bcompute_tax\\(`",
        "Round first.\n\n```\nrun `compute_tax` in src/tax.py\n```",
        f"{BOTH}\n\nSuperseded by (→ newer).",
    ],
)
def test_what_an_entry_does_not_rely_on_is_not_marked(shop, body):
    shop.record(body)
    shop.change("rm src/tax.py")
    assert shop.marks() == []


def test_a_file_that_is_generated_today_is_not_marked(shop):
    shop.record("Build `src/cart/` and `src/tax.py` first.")
    shop.change("rm -r src/cart src/tax.py && printf 'cart/\\ntax.py\\n' > .gitignore")
    assert shop.marks() == []


def test_a_bare_name_holds_while_some_file_has_it(shop):
    shop.record("Round in `tax.py`.")
    shop.change("mv src/tax.py src/cart/")
    assert shop.marks() == []


@pytest.mark.parametrize(
    "name", ["docs/My notes.md", "docs/größe.txt", "docs/-x.md", "a/[id]/b.js"]
)
def test_any_name_of_a_file_works(shop, name):
    shop.write(name, "Text")
    shop.record(f"See `{name}`.")
    (shop / name).unlink()
    assert shop.marks() == [f"`{name}` no longer exists"]


def test_a_project_in_a_subfolder_has_its_own_paths_and_shares_its_identifiers(shop):
    inner = type(shop)(shop / "app")
    shop.sh("mkdir app && cp -r src app/")
    inner.record(BOTH)
    shop.change("rm app/src/tax.py")
    assert inner.marks() == TAX_IS_GONE
    shop.change("rm src/tax.py && echo compute_tax > NOTES.md")
    assert inner.marks() == TAX_IS_GONE + NAME_IS_GONE


def test_what_a_sparse_checkout_leaves_out_is_not_gone(shop):
    shop.record(f"{BOTH}\n\n**Why**: Cents went missing.")
    shop.git("sparse-checkout", "set", "diary")
    assert not (shop / "src/tax.py").exists()
    assert shop.data("check")["warnings"] == []


def test_a_shallow_clone_marks_only_what_it_has_seen(shop):
    shop.record(f"{BOTH} See `src/cart/items.py`.")
    shop.change("rm src/tax.py")
    shop.git("clone", "-q", "--depth=1", shop.root.as_uri(), "../shallow")
    shallow = type(shop)(shop.root.parent / "shallow")
    shallow.change("rm src/cart/items.py")
    assert shallow.marks() == ["`src/cart/items.py` no longer exists"]


@pytest.mark.parametrize("script", ["true", "git init -q"])
def test_without_history_nothing_is_marked(shop, script):
    shop.learn(BOTH)
    shutil.rmtree(shop / ".git")
    shop.sh(f"rm src/tax.py && {script}")
    assert shop.marks() == []


def test_git_settings_change_nothing(shop):
    shop.record(BOTH)
    shop.change("rm src/tax.py")
    for setting in ("color.ui always", "grep.lineNumber 1", "grep.patternType perl"):
        shop.git("config", *setting.split())
    shop.git("config", "i18n.logOutputEncoding", "UTF-16")
    assert shop.marks() == TAX_IS_GONE + NAME_IS_GONE


def test_many_entries_take_no_more_git_calls_than_one(shop, git_calls):
    shop.record(BOTH)
    shop.sh("rm src/tax.py")
    shop.marks()
    for_one = len(git_calls)
    for number in range(120):
        shop.learn(f"{BOTH} See `name_{number}` in `src/{number}.py`.", slug=f"rule-{number}")
    shop.git("commit", "-qm", "Learn", LESSONS)
    git_calls.clear()
    assert len(shop.marks()) == 2 * 121
    assert len(git_calls) <= for_one + 1  # midnight may have come between the commits


def test_check_and_show_publish_the_mark(shop):
    shop.record("Round in `src/tax.py`.\n\n**Why**: Cents went missing.")
    shop.change("mv src/tax.py src/vat.py")
    assert [found["code"] for found in shop.data("check")["warnings"]] == ["stale"]
    gone = {"cited": "src/tax.py", "kind": "file", "renamed_to": "src/vat.py"}
    assert shop.data("show", "round-tax-per-invoice")["stale"] == [gone]


def test_a_path_that_is_dead_and_stale_gets_one_warning(shop):
    shop.record("Count in `src/cart`.\n\n**Why**: Items went missing from `src/cart/`.")
    shop.change("mv src/cart src/basket")
    warning, total = shop.run("check").stdout.splitlines()
    assert "`src/cart/` was renamed to `src/basket`" in warning
    assert total == "1 entry, 0 errors, 1 warning."


def test_a_commit_does_not_wait_for_marks(shop):
    shop.record(BOTH)
    shop.change("rm src/tax.py")
    assert "stale" not in [found["code"] for found in shop.data("check", "--staged")["warnings"]]


@pytest.fixture
def damaged(shop):
    """A stale entry, in a clone that lacks the commit in which it was written."""
    shop.record(BOTH)
    shop.change("rm src/tax.py")
    lost = shop.git("rev-parse", "HEAD^")
    (shop / f".git/objects/{lost[:2]}/{lost[2:]}").unlink()
    return shop


def test_check_says_when_git_cannot_tell_what_is_stale(damaged):
    assert (
        "whether entries are stale was not checked. git log failed" in damaged.run("check").stdout
    )


@pytest.mark.parametrize(
    ("scripts", "fate"),
    [
        (["mv src/tax.py a.py", "mv a.py b.py"], "was renamed to `b.py`"),
        (["mkdir lib && mv src lib/"], "was renamed to `lib/src/tax.py`"),
        (["mv src/tax.py a.py", "rm a.py"], "no longer exists"),
        (
            ["mv src/tax.py a.py", "mv a.py src/tax.py", "mv src/tax.py b.py"],
            "was renamed to `b.py`",
        ),
        (
            ["mv src/tax.py a.py", "echo 1 > src/tax.py", "mv src/tax.py b.py"],
            "was renamed to `a.py`",
        ),
    ],
)
def test_a_file_is_followed_to_where_it_is_today(shop, scripts, fate):
    shop.record("Round in `src/tax.py`.")
    for script in scripts:
        shop.change(script)
    assert shop.marks() == [f"`src/tax.py` {fate}"]


@pytest.mark.parametrize("command", ["mv", "git mv"])
def test_a_move_is_named_before_it_is_committed(shop, command):
    shop.record("Round in `src/tax.py`.")
    shop.sh(f"{command} src/tax.py src/cart/")
    assert shop.marks() == ["`src/tax.py` was renamed to `src/cart/tax.py`"]


@pytest.mark.parametrize(
    ("script", "fate"),
    [
        ("mv src/cart src/basket", "was renamed to `src/basket`"),
        ("mkdir a b && mv src/cart/i* a && mv src/cart/c* b && rmdir src/cart", "no longer exists"),
    ],
)
def test_a_folder_went_where_most_of_its_files_did(shop, script, fate):
    shop.record("Count first.\n\n**Applies to**: `src/cart/**`")
    shop.change(script)
    assert shop.marks() == [f"`src/cart/` {fate}"]


def test_an_earlier_file_of_the_same_name_is_not_followed(shop):
    shop.change("mv src/tax.py first.py", day="2024-02-01")
    shop.learn("Round in `src/tax.py`.", date="February 2024")
    shop.change("echo 1 > src/tax.py", day="2024-02-10")
    shop.change("mv src/tax.py second.py")
    assert shop.marks() == ["`src/tax.py` was renamed to `second.py`"]


@pytest.mark.parametrize(
    ("cited", "name"), [("src/uploads/", ".gitkeep"), ("src/uploads/__init__.py", "__init__.py")]
)
def test_one_empty_placeholder_is_not_taken_for_another(shop, cited, name):
    shop.write(f"src/uploads/{name}", "")
    shop.record(f"See `{cited}`.")
    shop.change(f"rm -r src/uploads && mkdir secrets && touch secrets/{name}")
    assert shop.marks() == [f"`{cited}` no longer exists"]


def test_an_empty_placeholder_goes_where_its_folder_did(shop):
    shop.write("src/cart/__init__.py", "")
    shop.record("Keep `src/cart/__init__.py` empty.")
    shop.change("mv src/cart src/basket && mkdir a && touch a/__init__.py")
    assert shop.marks() == ["`src/cart/__init__.py` was renamed to `src/basket/__init__.py`"]


@pytest.mark.parametrize(("name", "text"), [("__init__.py", "VERSION = 1\n"), ("rates.csv", "")])
def test_a_file_with_content_or_a_name_of_its_own_is_no_placeholder(shop, name, text):
    shop.write(f"src/lone/{name}", text)
    shop.record("See `src/lone/`.")
    shop.change("mv src/lone src/moved")
    assert shop.marks() == ["`src/lone/` was renamed to `src/moved`"]


@pytest.mark.parametrize(
    "line",
    [
        "async def the_name(order):",
        "pub(crate) fn the_name<T>(x: T) {",
        "func (s *Server) the_name() error {",
        "export const the_name = () => 1;",
        "    public static List<Order> the_name(int id) {",
        "static char *the_name(void)",
        "  the_name(order: Order): number {",
        "the_name = 3",
        "the_name=3",
        "    the_name = 3,",
        "        self.the_name = 3",
        "  - the_name: 3",
        "#define the_name 3",
        "CREATE TABLE the_name (",
        "os.environ['the_name']",
    ],
)
def test_a_definition_is_recognised(line):
    assert defines(line, "the_name")


@pytest.mark.parametrize(
    "line",
    [
        "from library import the_name",
        "import { the_name } from 'library';",
        "    return the_name(order)",
        "    the_name(order);",
        "total = library.the_name(order)",
        "    if the_name == 3:",
        "    the_name=5,",
        "# def the_name():",
        "def the_name_too():",
    ],
)
def test_a_use_is_no_definition(line):
    assert not defines(line, "the_name")
