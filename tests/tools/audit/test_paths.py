import pytest

from tests.tools.audit.samples import found


def test_dead_paths_are_told_from_other_words_with_slashes(repo):
    repo.write(".gitignore", "dist/\n")
    repo.write("src/billing/tax.py", "")
    repo.write(
        "src/CLAUDE.md",
        "Start at `app.py`, `src/app.py:3` or [the readme](../README.md#top), on `origin/main`.\n"
        "Use Node.js and/or `text/html`; see https://example.com/a/b.md and `dist/main.js`.\n"
        "```\ncat made/up.py\n```\n"
        "Then `src/gone.py`, lib/old/util.rb and [the guide](guide.md).\n"
        "Tests are in `src/spec/**/*.py`; run `python tools/check.py`.\n",
    )
    assert sorted(found(repo.data("audit"), "dead_path")) == [
        ("src/CLAUDE.md", 6, "guide.md"),
        ("src/CLAUDE.md", 6, "lib/old/util.rb"),
        ("src/CLAUDE.md", 6, "src/gone.py"),
        ("src/CLAUDE.md", 7, "src/spec/"),
        ("src/CLAUDE.md", 7, "tools/check.py"),
    ]


def test_suffixes_and_paths_that_are_called_absent_are_not_dead(repo):
    repo.write("src/billing/tax.py", "")
    repo.write(
        "CLAUDE.md",
        "Tests end in `.test.ts` or `_test.go`, types in `.d.ts`.\n\n"
        "Do not create:\n\n- `src/settings.yml`\n\n"
        "There is no `src/helpers/`. See `.eslintrc.js`.\n",
    )
    assert found(repo.data("audit"), "dead_path") == [("CLAUDE.md", 7, ".eslintrc.js")]


@pytest.mark.parametrize(
    ("line", "dead"),
    [
        ("- 2026-06-04 We switched to `src/redis.py`.", []),
        ("- Since 2026-06-04 we use `src/redis.py`.", ["src/redis.py"]),
        ("Call `src/pg.probe`, from `src/pg`.", []),
        ("Call `src/mysql.probe`.", ["src/mysql.probe"]),
        ("Read `src/pg.json` and `src/pg.ts`.", ["src/pg.json", "src/pg.ts"]),
        ("Results land in `run_output/`.", []),
        ("Results land in `old_output/` and `lib/`.", ["lib/", "old_output/"]),
    ],
)
def test_logs_modules_and_folders_that_the_code_makes_are_not_dead(repo, line, dead):
    repo.write("src/billing/tax.py", "")
    repo.write("src/pg.py", 'import lib\nOUT = "run_output"\n')
    repo.write("CLAUDE.md", f"{line}\n")
    repo.git("add", "-A")
    assert sorted(path for _, _, path in found(repo.data("audit"), "dead_path")) == dead
