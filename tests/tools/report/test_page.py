import pytest

from tests.support import DECISIONS, DIARY, LESSONS, SESSION
from tests.tools.inline_repo import InlineRepo
from tests.tools.report.reading import elements, part, report, values

GUARDED = "no-naive-datetimes"


def test_the_state_and_open_items_are_shown(repo):
    page = report(repo)
    assert "The shop takes orders." in part(page, "state", "</section>")
    assert "Remove the old cart." in part(page, "open-items", "</section>")


@pytest.mark.parametrize("lead", ["**Deferred:**", "### Deferred", "Deferred:", "## Open issues"])
def test_open_items_keep_their_groups_and_their_numbers(repo, lead):
    repo.append(SESSION, f"\n<!-- hidden -->\n\n{lead}\n\n- Sell zebras.\n\n### Empty\n")
    items = part(report(repo), "open-items", "</section>")
    between = items.partition("Remove the old cart.")[2].partition("<li")[0]
    assert lead.strip("*# ") in between
    assert values(items, "start") == ["1", "3"]
    assert "hidden" not in items
    assert "Empty" not in items


def test_only_paths_that_the_diary_names_and_the_project_has_are_suggested(repo):
    repo.write("src/billing/unnamed.py", "")
    repo.append(LESSONS, "\n## a (May 2026)\n\nsrc/app.py calls `click.Choice` on 82/90 x/y.py.\n")
    page = report(repo)
    assert values(part(page, "known-paths", "</datalist>"), "value") == [
        "src/app.py",
        "src/billing/",
    ]
    assert "unnamed" not in page


def test_a_reference_is_a_link_in_both_directions(repo):
    repo.append(DECISIONS, "\n## cites-it (May 2026)\n\nSee (→ One-Database).\n")
    page = report(repo)
    assert "#entry-one-database" in values(part(page, "entry-cites-it", "<dl"), "href")
    assert "#entry-cites-it" in values(part(page, "entry-one-database", "</article>"), "href")


def test_an_old_slug_stays_an_anchor(repo):
    repo.save(amend=[{"slug": "one-database", "rename": "only-postgres"}])
    assert "entry-one-database" in values(part(report(repo), "entry-only-postgres", "<h3"), "id")


def test_a_bare_pattern_is_shown_as_it_is_and_the_text_after_it_stays(repo):
    repo.append(LESSONS, "\n## bare (May 2026)\n\nA.\n\n**Forbid**: a\\(.*b.*c\n\nAfterword.\n")
    entry = part(report(repo), "entry-bare", "</article>")
    assert "<code>a\\(.*b.*c</code>" in entry
    assert "<p>Afterword.</p>" in entry


def test_a_working_guard_makes_a_lesson_enforced(repo):
    assert GUARDED in part(report(repo), "enforced", 'id="stale"')


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [("utcnow\\(", "utcnow(", "not a valid"), ("**Applies to**", "**On error**", "guards nothing")],
)
def test_a_guard_that_cannot_work_enforces_nothing(repo, old, new, fault):
    repo.write(LESSONS, repo.read(LESSONS).replace(old, new))
    page = report(repo)
    assert GUARDED not in part(page, "enforced", 'id="stale"')
    assert fault in part(page, f"entry-{GUARDED}", "</article>")


@pytest.mark.parametrize(("more", "enforced"), [("", False), ("`, `lib/**", True)])
def test_a_guard_whose_files_all_moved_away_enforces_nothing(repo, more, enforced):
    repo.write("src/billing/due.py", "due = 1\n")
    repo.write(LESSONS, repo.read(LESSONS).replace("src/billing/**", f"src/billing/**{more}"))
    repo.git("add", "-A")
    repo.git("commit", "-q", "--amend", "--no-edit")
    repo.git("mv", "src/billing", "src/payments")
    assert (GUARDED in part(report(repo), "enforced", 'id="stale"')) == enforced


def test_a_lesson_whose_file_was_renamed_is_stale(repo):
    repo.save(lessons=[{"slug": "thin-app", "rule": "Keep `src/app.py` thin.", "why": "Tests."}])
    repo.commit()
    assert "thin-app" not in part(report(repo), "stale", 'id="unused"')
    repo.git("mv", "src/app.py", "src/main.py")
    repo.commit()
    page = report(repo)
    assert "thin-app" in part(page, "stale", 'id="unused"')
    assert "<code>src/main.py</code>" in part(page, "entry-thin-app", "</article>")


def test_a_shallow_clone_says_that_it_may_miss_stale_lessons(repo, tmp_path):
    assert "Some may be missed" not in report(repo)
    repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), tmp_path / "shallow")
    assert "Some may be missed" in report(InlineRepo(tmp_path / "shallow"))


def test_no_lesson_is_unused_while_nothing_has_been_counted(repo):
    group = part(report(repo), "unused", "</section>")
    assert "No counts were found" in group
    assert GUARDED not in group


def test_counts_that_cannot_be_read_do_not_stop_the_page(repo):
    (repo / ".git/memtoad/counts.jsonl").mkdir(parents=True)
    assert "No counts were found" in report(repo)


def test_a_lesson_is_unused_until_it_is_opened(repo):
    repo.data("show", "one-database")
    assert GUARDED in part(report(repo), "unused", "</section>")
    repo.data("show", GUARDED)
    assert GUARDED not in part(report(repo), "unused", "</section>")


def test_text_that_is_not_read_is_owned_up_to(repo):
    assert "may lack something" not in report(repo)
    repo.write(LESSONS, repo.read(LESSONS).replace("---", "- Never deploy on Fridays.\n\n---", 1))
    assert "may lack something" in report(repo)


def test_a_project_without_diary_files_gets_an_empty_page(repo):
    repo.git("rm", "-qr", "diary")
    assert "There are no entries" in report(repo)


def test_line_endings_and_a_bom_change_nothing(repo):
    clean = report(repo)
    for name in DIARY:
        repo.write(name, "\ufeff" + repo.read(name).replace("\n", "\r\n"))
    assert report(repo) == clean


def test_the_page_names_no_folder_of_the_machine(repo):
    assert str(repo.root.parent) not in report(repo)


def test_hostile_text_adds_no_element_that_runs_or_loads(hostile):
    tags = [tag for tag, _ in elements(report(hostile))]
    assert (tags.count("script"), tags.count("style"), tags.count("img")) == (2, 1, 0)


def test_hostile_text_leaves_only_harmless_links(hostile):
    outward = [href for href in values(report(hostile), "href") if not href.startswith("#")]
    assert set(outward) == {"https://example.invalid/f", "https://example.invalid/i"}


def test_template_syntax_stays_text(hostile):
    assert "1337" not in report(hostile).partition("<body>")[2]


def test_ids_are_unique_and_every_link_within_the_page_has_one(hostile):
    page = report(hostile)
    ids = values(page, "id")
    assert len(ids) == len(set(ids))
    inward = [href for href in values(page, "href") if href.startswith("#")]
    assert {href[1:].partition("?")[0] for href in inward} <= set(ids)
