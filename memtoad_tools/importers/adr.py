"""A folder of architecture decision records, and which of them supersedes which."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from memtoad.errors import MemtoadError
from memtoad.text import dates
from memtoad.text.lines import cut
from memtoad_tools.importers import locations, sources
from memtoad_tools.importers.adr_text import NUMBER, Adr, parse_adr
from memtoad_tools.importers.fields import paragraphs
from memtoad_tools.importers.records import PENDING_TAGS, Record, refusal, skipped

_NOT_A_RECORD = re.compile(r"readme|index|(?:0+[-_])?(?:m?adr[-_])?template(?:[-_].*)?", re.I)
_VERB = re.compile(
    r"(?P<partly>(?:partly|partially|in part|not) )?(?:"
    r"(?P<newer>(?:super[sc]eded|replaced)[*_]*(?: [^\n\[]{0,30}?)?[ -]by\b)"
    r"|(?P<older>super[sc]edes|replaces)"
    r"|amend(?:s|ed)|clarifie[sd]|refine[sd]|extend(?:s|ed)|relate[sd]|see also)",
    re.I,
)
_TARGET = re.compile(
    r"\[(?P<label>[^\[\]]*)\](?:\((?P<link>[^()]*)\))?|(?P<file>(?<![\w.-])[\w.-]+\.md)\b"
    r"|(?:\badr[ _#-]*|^\W*|(?:,|\band) #?)(?P<number>\d{1,9})\b(?![./-]\d|-[\w-]+\.md)",
    re.I,
)
_ENDED = re.compile(r"\W*(super[sc]eded|replaced|deprecated|rejected|withdrawn|obsolete)\b", re.I)
_PENDING = re.compile(rf"\W*({'|'.join(PENDING_TAGS)})\b", re.I)
_CIRCLE = "its supersession runs in a circle, so as the latest it stays in force"


def read(path: Path) -> list[Record]:
    """Return a decision for each record in a folder and its subfolders, or in one file."""
    folder = path.parent if path.is_file() else _records_folder(path)
    paths = [path] if path.is_file() else list(_markdown_files(folder))
    adrs: list[Adr] = []
    records, problem = [], ""
    for file in paths:
        name = file.relative_to(folder).as_posix()
        if _NOT_A_RECORD.fullmatch(file.stem):
            records.append(skipped(name, "it is an index or a template"))
            continue
        try:
            adr = parse_adr(name, sources.read_text(file))
        except MemtoadError as error:
            problem = problem or error.message
            records.append(skipped(name, error.message))
            continue
        records.append(adr.record if adr else skipped(name, "it has no Decision and no Status"))
        adrs += filter(None, [adr])
    if not adrs and (paths or any(folder.iterdir())):
        problem = problem or f"{path} holds no ADR: no markdown file has a Decision or a Status"
        raise refusal("wrong_kind", problem, "Give the folder of the records.")
    link(adrs)
    return records


def _records_folder(path: Path) -> Path:
    """Step from a project's folder down to its records."""
    if any(NUMBER.match(file.name) for file in sources.files_in(path, ".md")):
        return path
    return Path(locations.adr_folder(str(path)) or path)


def _markdown_files(folder: Path) -> Iterator[Path]:
    yield from sources.files_in(folder, ".md", ".markdown")
    for inner in sorted(folder.iterdir()):
        if inner.is_dir() and not inner.is_symlink() and not inner.name.startswith("."):
            yield from _markdown_files(inner)


def link(adrs: list[Adr]) -> None:
    """Give each record its successor, and retire those that ended without one."""
    known: dict[str | int | None, Adr] = {}
    for adr in reversed(adrs):
        known[adr.number] = known[adr.title.casefold()] = known[_file_key(adr.record.source)] = adr
    known.pop(None, None)
    for adr in adrs:
        # A proposal to replace a decision has not replaced it yet.
        in_force = not re.match(r"(?i)\W*(?:proposed|draft|rejected|withdrawn)\b", adr.status)
        for is_newer, keys in _links(adr.status):
            other = next((known[key] for key in keys if key in known), None)
            if other is None:
                adr.record.remarks.append("its status names an ADR that is not here")
            elif is_newer:
                adr.record.successor = other.record
            elif in_force:
                other.record.successor = other.record.successor or adr.record
    _break_cycles([adr.record for adr in adrs])
    for adr in adrs:
        _apply_status(adr)


def _links(status: str) -> Iterator[tuple[bool, list[str | int]]]:
    """Yield whether the other record is the newer one, and the keys that it may go by."""
    for line in status.split("\n"):
        # A link's label is a title, which may hold any of the verbs.
        unlabelled = re.sub(r"\[[^\[\]]*\](?:\([^()]*\))?", lambda m: "[" * len(m[0]), line)
        verbs = list(_VERB.finditer(unlabelled))
        pieces = cut(line, [verb.start() for verb in verbs])[1:]
        for verb, piece in zip(verbs, pieces, strict=True):
            if verb["partly"] or not (verb["newer"] or verb["older"]):
                continue
            for target in _TARGET.finditer(piece[len(verb[0]) :]):
                file = _file_key(target["link"] or target["file"] or "")
                label = target["label"] or target["number"] or ""
                numbers = [int(n[1] or n[2]) for n in map(NUMBER.match, (file, label)) if n]
                yield bool(verb["newer"]), [*filter(None, (file, label.casefold())), *numbers]


def _file_key(link: str) -> str:
    return unquote(link.partition("#")[0]).strip("<> ").rpartition("/")[2].casefold()


def _break_cycles(records: list[Record]) -> None:
    """Where records supersede each other in a circle, the latest of them stays in force."""
    walked: dict[Record, Record] = {}
    for start in records:
        trail: list[Record] = []
        at: Record | None = start
        while at and at not in walked:
            walked[at] = start
            trail.append(at)
            at = at.successor
        if at and walked[at] is start and trail:
            latest = max(
                trail[trail.index(at) :], key=lambda r: (dates.read_date(r.date), r.source)
            )
            latest.successor = None
            latest.remarks.append(_CIRCLE)


def _apply_status(adr: Adr) -> None:
    record = adr.record
    ended = next(filter(None, map(_ENDED.match, adr.status.split("\n"))), None)
    if ended and not record.successor and _CIRCLE not in record.remarks:
        record.retired = ended[1].lower()
    elif pending := _PENDING.match(adr.status):
        record.tags.append(pending[1].lower())
        record.text = f"{pending[1].capitalize()}: {record.text}"
    if adr.status:
        lines = filter(None, map(str.strip, adr.status.split("\n")))
        record.text = paragraphs(record.text, "Status: " + "; ".join(dict.fromkeys(lines)))
