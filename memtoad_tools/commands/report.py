"""`report`.

A diary file that git ignores, or that links out of the work tree, is left out and named; if all
are, the error is `private_diary`. Other text is shown as written. The page loads nothing from
the network. Do not minify it: its script and style are allowed by their hashes. `#entry-SLUG`
leads to an entry. Stale marks need git's whole history. For the path filter, the page holds a
checksum of the name of each tracked file that an entry is about.

JSON: `output`, the files `included`, `left_out` and `private`, and the counts `decisions` and
`lessons`.
"""

from argparse import ArgumentParser, Namespace
from collections import Counter

from memtoad import files
from memtoad.commands import Result
from memtoad.diary.store import Diary
from memtoad.project import current_project
from memtoad_tools.report import destination, page, privacy


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--output", metavar="FILE", help="default: .git/memtoad/report.html, outside the work tree"
    )
    parser.add_argument(
        "--private", action="store_true", help="include the diary files that git ignores"
    )


def run(args: Namespace) -> Result:
    project = current_project()
    if args.output is None:
        path = project.clone_path("report.html")  # which leaves the work tree clean
    else:
        path = destination.chosen_path(project, args.output)

    diary = Diary.read(project)
    left_out = []
    private = []
    if args.private:
        private = privacy.ignored_files(project, diary)
    else:
        left_out = privacy.ignored_files(project, diary)
        diary = privacy.without(diary, left_out)
    files.write_all({path: page.render(project, diary, left_out=left_out, private=private)})

    kinds = Counter(entry.kind for entry in diary.entries)
    lines = [f"Wrote {path}", f"Decisions: {kinds['decision']}. Lessons: {kinds['lesson']}."]
    if left_out:
        lines.append(f"Left out, as ignored by git: {', '.join(left_out)}. --private adds that.")
    if private:
        lines.append(f"Do not publish this page. It holds what git ignores: {', '.join(private)}.")
    data = {
        "output": path,
        "included": list(diary.texts),
        "left_out": left_out,
        "private": private,
        "decisions": kinds["decision"],
        "lessons": kinds["lesson"],
    }
    return Result(data, "\n".join(lines))
