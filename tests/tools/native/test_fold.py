import pytest

from tests.tools.native.samples import (
    HUB,
    INDEX,
)


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_fold_moves_lines_verbatim_into_old_and_new_hubs(memory, bom, newline):
    def saved(text):
        return bom + text.replace("\n", newline)

    memory.write("MEMORY.md", saved(INDEX))
    memory.write("hub-db.md", saved(HUB).rstrip())
    hubs = {
        "hub-db.md": {"title": "Database", "hook": "locks, pool", "slugs": ["db-locks", "DB-pool"]},
        "hub-auth": {"title": "Auth", "hook": "tokens", "slugs": ["oauth.md"]},
    }
    memory.fold(hubs, hub_section_marker="## 🗂\ufe0f hubs ")
    assert memory.read("hub-db.md") == saved(
        HUB + "- [pool](db-pool.md)  —  Holds *20* connections\n  and never more\n"
    )
    assert (
        memory.read("hub-auth.md") == "# Auth\n\n- [oauth](oauth.md) — Tokens rotate on each use\n"
    )
    assert memory.read("MEMORY.md") == saved(
        "# Memory\n\n\n## 🗂 Hubs\n- [Database](hub-db.md) — locks, pool\n"
        "- [Auth](hub-auth.md) — tokens\n"
    )
    assert memory.run("check")["warnings"] == [] and memory.fold(hubs)["changed"] == []


@pytest.mark.parametrize(
    ("hubs", "more", "code"),
    [
        ({"hub-x.md": {"slugs": ["oauth", "typo"]}}, {}, "not_found"),
        ({"hub-x.md": {"slugs": ["oauth", "orphan"]}}, {}, "unreachable"),
        ({"hub-x.md": {"slugs": ["oauth"]}, "hub-y.md": {"slugs": ["oauth"]}}, {}, "bad_mapping"),
        ({"hub-x.md": {"slugs": ["oauth"], "hook": "x" * 150}}, {}, "bad_mapping"),
        ({"hub-x.md": {"slugs": ["oauth"]}}, {"hub_section_marker": "## Hub"}, "marker_mismatch"),
        ({"hub-x.md": {"slugs": ["db-pool"]}}, {}, "pinned"),
        ({"hub-../../x.md": {"slugs": ["oauth"]}}, {}, "bad_mapping"),
        ({"db-pool.md": {"slugs": ["oauth"]}}, {}, "bad_mapping"),
        ({"hub-x.md": {"slugs": [1]}}, {}, "bad_mapping"),
        ([], {}, "bad_mapping"),
    ],
)
def test_a_refused_fold_writes_nothing(memory, hubs, more, code):
    memory.note("orphan")
    before = memory.snapshot()
    assert memory.fold(hubs, "--pin", "db-pool", code=1, **more)["code"] == code
    assert memory.snapshot() == before


def test_hubs_that_only_list_each_other_are_refused(memory):
    memory.fold({"hub-x.md": {"slugs": ["oauth"]}})
    error = memory.fold({"hub-x": {"slugs": ["hub-db"]}, "hub-db": {"slugs": ["hub-x"]}}, code=1)
    assert "db-locks.md, hub-db.md, hub-x.md, oauth.md would become unreachable" in error["message"]


def test_a_hubs_line_never_lands_past_the_cut(memory):
    hubs = {"hub-n.md": {"slugs": [f"n{number}" for number in range(10)]}}
    pointers = memory.listed(250)
    memory.write("MEMORY.md", f"# Memory\n{pointers}\n## Hubs\n")
    assert memory.fold(hubs, code=1)["code"] == "unreachable"
    memory.write("MEMORY.md", f"# Memory\n{pointers}")
    assert memory.fold(hubs)["cut_off"]
    assert memory.read("MEMORY.md").startswith("# Memory\n\n## 🗂 Hubs\n- [n](hub-n.md)\n\n- [n]")


def test_a_nul_in_the_mapping_does_not_reach_the_index(memory):
    memory.fold({"hub-auth": {"title": "Auth\0", "hook": "tokens\0", "slugs": ["oauth.md"]}})
    assert "- [Auth](hub-auth.md) — tokens\n" in memory.read("MEMORY.md")
