"""A folder of architecture decision records, and which of them replaces which, and how far."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from memtoad.errors import MemtoadError
from memtoad.text.lines import cut
from memtoad_tools.importers.readers import store_files, wording
from memtoad_tools.importers.readers.adr_text import Adr, leading_number, parse_adr
from memtoad_tools.importers.readers.fields import paragraphs
from memtoad_tools.importers.records import Record, break_circles, refusal, skipped

# Each name is tried in each parent, the most common first.
_PARENTS = ("docs", "doc", "docs/architecture", "doc/architecture", "architecture", "")
_FOLDER_NAMES = ("adr", "adrs", "ADR", "decisions", "architecture-decisions")
_NOT_A_RECORD = re.compile(r"readme|index|(?:0+[-_])?(?:m?adr[-_])?template(?:[-_].*)?", re.I)

# Such a line is no status in itself.
_ONLY_RELATES = re.compile(r"super[sc]edes|replaces|amend|clarifie|refine|extend|relate", re.I)
_REPLACED = re.compile(rf"super[sc]eded|replaced|{wording.SUPERSEDED_ABROAD}", re.I)
_NO_RECORD = re.compile(r"super[sc]eded[ -]by\W*(?:none|nothing|n/?a|null)?\W*$", re.I)

Key = str | int  # an ADR goes by its file name, its title and its number

_PARTLY = r"partly|partially|in parts?|teilweise|parcialmente|partiellement|parzialmente|частично"
_VERB = re.compile(
    rf"(?:(?P<partly>{_PARTLY})[ -]|(?P<denied>not ))?(?:"
    # A few words may come between, as in `Superseded on 2026-03-01 by`.
    r"(?P<newer>(?:super[sc]eded|replaced)[*_]*(?: [^\n\[]{0,30}?)?[ -]by\b"
    rf"|(?:{wording.SUPERSEDED_ABROAD})"
    r"(?: (?:durch|von|par|por|pel[oa]|da|door|przez)\b|(?<=[а-я])))"
    r"|(?P<older>super[sc]edes|replaces|ersetzt|remplace\b|reemplaza\b|substitui\b|sostituisce)"
    r"|(?P<amended>amended[ -]by)|(?P<amends>amends)"
    # These replace nothing. They are found so that their targets do not go to the verb before.
    r"|amended|clarifie[sd]|refine[sd]|extend(?:s|ed)|relate[sd]|builds on|see also)",
    re.I,
)
_MARKDOWN_LINK = re.compile(r"\[[^\[\]]*\](?:\([^()]*\))?")
_TARGET = re.compile(
    r"\[(?P<label>[^\[\]]*)\](?:\((?P<link>[^()]*)\)|\[[^\[\]]*\])?"  # [2. Title](0002-title.md)
    r"|(?P<file>(?<![\w.-])[\w.-]+\.md|(?<![\w.])\d{3}[\d-]*-[a-z][\w-]*)\b"  # 20260302-title
    r"|(?:\badr[ _#-]*|^[^\w\[]*|(?:,|\band) #?)(?P<number>\d{1,9})\b"  # ADR-2, or 2, 3 and 4
    r"(?![./-]\d|-[\w-]+\.md|(?<=\d{8})-| \w+ \d{4})",  # not the start of a date or a file name
    re.I,
)
_SENTENCE_END = re.compile(r"(?<=\D\.)\s+(?=[A-Z])")
_LIMITED = re.compile(
    rf"\b(?:{_PARTLY}|only\b(?!-)|except\b|parts? of|section)|decision #?\d|部分|一部"
    r"|\b(?:the rest|others?)\b.{0,30}\b(?:stand|remain)",
    re.I,
)
# Any other word between "supersedes" and a record names the part of it that is meant.
_FILLER = re.compile(
    r"\b(?:the|our|this|both|all|decisions?|records?|adrs?|in|of|and|earlier|previous|original|old"
    r"|entirely|fully|completely|[oa]|el|la|le|die|das|den)\b|[\W\d_]",
    re.I,
)


def usual_place(root: Path) -> Path:
    """Return a project's folder of ADRs, or the most common place if it has none."""
    return _folder_in_project(root) or root / "docs" / "adr"


def read(path: Path) -> list[Record]:
    """Return a decision for each record in a folder and its subfolders, or in one file."""
    folder = path.parent if path.is_file() else _records_folder(path)
    paths = [path] if path.is_file() else store_files.markdown_below(folder)
    adrs: list[Adr] = []
    records = []
    problems = []
    for file in paths:
        name = file.relative_to(folder).as_posix()
        if file != path and "/." in f"/{name}":  # a hidden folder, such as `.github`
            continue
        if _NOT_A_RECORD.fullmatch(file.stem):
            records.append(skipped(name, "it is an index or a template"))
            continue
        try:
            adr = parse_adr(name, store_files.read_text(file))
        except MemtoadError as error:
            problems.append(error.message)
            records.append(skipped(name, error.message))
            continue
        if adr:
            adrs.append(adr)
            records.append(adr.record)
        else:
            records.append(skipped(name, "it has no Decision and no Status"))
    if not adrs and any(folder.iterdir()):
        problems.append(f"{path} holds no ADR: no markdown file has a Decision or a Status")
        raise refusal("wrong_kind", problems[0], "Give the folder of the records.")
    apply_statuses(adrs)
    return records


def _records_folder(path: Path) -> Path:
    """Step from a project's folder down to its records."""
    if any(leading_number(file.name) is not None for file in store_files.files_in(path, ".md")):
        return path
    return _folder_in_project(path) or path


def _folder_in_project(root: Path) -> Path | None:
    places = [Path(parent, name) for parent in _PARENTS for name in _FOLDER_NAMES]
    if stated := store_files.read_text(root / ".adr-dir").strip():  # adr-tools writes that file
        places.insert(0, Path(stated))
    folders = (Path(os.path.normpath(root / place)) for place in places)
    return next(filter(store_files.holds_markdown, folders), None)


def apply_statuses(adrs: list[Adr]) -> None:
    """Give each record its successor, retire those that ended without one, and mark the unsure."""
    by_key: dict[Key, Record] = {}
    for adr in reversed(adrs):  # where two share a key, the first one wins
        by_key[adr.record.slug.casefold()] = adr.record  # its title
        name = _file_key(adr.record.source)
        by_key[name] = adr.record
        by_key[name.partition("-")[0]] = adr.record  # a date, as in `ADR-20260302`
        if adr.number is not None:
            by_key[adr.number] = adr.record
    partial = _link(adrs, by_key)
    for adr in adrs:
        _mark(adr)
    break_circles([adr.record for adr in adrs])
    for old, new in partial:
        if not old.successor and not old.retired:
            old.text += f"\n\nChanged in part by ADR {new.source}; the rest stands."
            new.text += f"\n\nChanges a part of ADR {old.source}; the rest of that stands."
            old.remarks.append(f"{new.source} changes only a part of it, so it stays active")


def _link(adrs: list[Adr], by_key: dict[Key, Record]) -> list[tuple[Record, Record]]:
    """Set the successors. Return the older and the newer record of each partial replacement."""
    # Unlike a record's own status, a claim yields to word that only a part is meant.
    claimed: list[tuple[Record, Record]] = []
    partial: list[tuple[Record, Record]] = []
    for adr in adrs:
        # A proposal to replace a decision has not replaced it yet.
        was_accepted = _standing(adr) in ("accepted", "superseded", "deprecated")
        for line in adr.status_lines + adr.linking_lines:
            for target, is_newer, is_partial in _relations(line):
                other = next((by_key[key] for key in _keys(target) if key in by_key), None)
                if not other:
                    adr.record.remarks.append("its status names an ADR that is not here")
                elif is_newer and not is_partial and line in adr.status_lines:
                    adr.record.successor = other
                elif is_newer or was_accepted:
                    pair = (adr.record, other) if is_newer else (other, adr.record)
                    (partial if is_partial else claimed).append(pair)
    distinct = dict.fromkeys((old, new) for old, new in partial if old is not new)
    for old, new in claimed:
        if (old, new) not in distinct:
            old.successor = old.successor or new
    return list(distinct)


def _standing(adr: Adr) -> str:
    """Several lines are a status's history, so the furthest step counts."""
    steps = []
    for line in adr.status_lines:
        words = wording.from_first_word(line)
        if not words or _ONLY_RELATES.match(words) or _NO_RECORD.match(words):
            continue
        standing = wording.standing_of(line)
        is_replaced = standing == "superseded" or (not standing and _REPLACED.search(line))
        if is_replaced and _is_limited(line):
            standing = "accepted"
        steps.append(standing)
    for furthest in (*wording.ENDINGS, "accepted"):
        if furthest in steps:
            return furthest
    if not steps:  # many teams write a record only once they have decided
        return "accepted"
    return steps[0] or "unknown status"


def _mark(adr: Adr) -> None:
    record = adr.record
    standing = _standing(adr)
    if standing in wording.ENDINGS and not record.successor:
        record.retired = standing
    elif standing != "accepted" and not record.successor:
        record.tags.append(standing.replace(" ", "-"))
        record.text = f"{standing.capitalize()}: {record.text}"
        record.remarks.append(f"marked as {standing}; retire it if it does not hold")
    if adr.status_lines:
        distinct = dict.fromkeys(adr.status_lines)  # front matter often repeats the section
        record.text = paragraphs(record.text, "Status: " + "; ".join(distinct))


def _relations(line: str) -> Iterator[tuple[re.Match[str], bool, bool]]:
    """Yield each record that a line names, whether it is the newer, and whether only in part."""
    # A link's label is a title, which may hold any of the verbs. No verb reaches across a `[`.
    verbs = list(_VERB.finditer(_without_links(line)))
    clauses = cut(line, [verb.start() for verb in verbs])[1:]
    for verb, clause in zip(verbs, clauses, strict=True):
        other_is_newer = bool(verb["newer"] or verb["amended"])
        if verb["denied"] or not (other_is_newer or verb["older"] or verb["amends"]):
            continue
        rest = clause[len(verb[0]) :]
        if end := _SENTENCE_END.search(_without_links(rest)):
            rest = rest[: end.start()]
        targets = [target for target in _TARGET.finditer(rest) if not _is_web_page(target)]
        is_partial = bool(verb["amended"] or verb["amends"]) or _is_limited(verb[0] + rest)
        if targets and verb["older"] and _names_a_part(rest, targets[0]):
            is_partial = True
        for target in targets:
            yield target, other_is_newer, is_partial


def _is_limited(line: str) -> bool:
    """Say whether a status speaks of only a part of its record."""
    first_sentence = _SENTENCE_END.split(_without_links(line))[0]
    return bool(_LIMITED.search(first_sentence))


def _names_a_part(text: str, target: re.Match[str]) -> bool:
    """As in `the retention period of ADR-1`, and in `ADR-1's retention period`."""
    words_before = _FILLER.sub("", text[: target.start()])
    return bool(words_before) or text.startswith(("'s", "’s"), target.end())


def _is_web_page(target: re.Match[str]) -> bool:
    """The 12 in a link to a pull request is not the number of a record."""
    return "://" in (target["link"] or "") and not re.search(r"(?i)\badr|\.md\b", target[0])


def _without_links(line: str) -> str:
    return _MARKDOWN_LINK.sub(lambda link: "[" * len(link[0]), line)


def _keys(target: re.Match[str]) -> list[Key]:
    """Return what a target may go by, the surest first."""
    file = _file_key(target["link"] or target["file"] or "")
    label = target["label"] or target["number"] or ""
    keys: list[Key] = [name.casefold() for name in (file, label) if name]
    return keys + [number for number in map(leading_number, (file, label)) if number is not None]


def _file_key(link: str) -> str:
    """Return the key of the record that a link leads to."""
    path = unquote(re.split(r'#| "', link)[0]).strip("<> ")  # without an anchor or a title
    return re.sub(r"\.(?:md|markdown)$", "", path.rpartition("/")[2].casefold())
