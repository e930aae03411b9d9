"""Mirroring the diary into the memory folder, behind at most three lines of the index."""

from typing import Literal, get_args

from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad.text import markdown
from memtoad_tools.native import layout, mirrors
from memtoad_tools.native.layout import ARCHIVE, INDEX
from memtoad_tools.native.listing_edits import ListingEdits, with_section
from memtoad_tools.native.memory import Memory
from memtoad_tools.native.mirrors import DIGEST_FIELD, GONE_FIELD, HubGroup, Mirror
from memtoad_tools.native.notes import SOURCE_FIELD, NativeNote
from memtoad_tools.native.pointers import write_pointer
from memtoad_tools.native.unrecorded import unrecorded
from memtoad_tools.native.writing import MemoryChange

_HEADING = "## Project diary"
_LONGEST_PREFIX = 20  # of a subproject's folder, in the names of its notes

_Outcome = Literal["added", "updated", "unchanged", "edited", "source_gone"]


def sync(memory: Memory, project: Project) -> MemoryChange:
    """Plan the mirror of a project's diary."""
    diary = Diary.read(project)
    for name, text in diary.texts.items():
        if lines := markdown.conflict_lines(text):
            raise MemtoadError(
                "conflict", f"{name}:{lines[0]}: a merge conflict. Run `memtoad merge` first."
            )
    return _Sync(memory, diary, project.prefix).plan()


class _Sync:
    """Projects in one repository share a memory folder, so `prefix` keeps their mirrors apart."""

    def __init__(self, memory: Memory, diary: Diary, prefix: str) -> None:
        self._memory = memory
        self._diary = diary
        self._origin = f"{prefix}diary#"
        self._stem = f"memtoad-{mirrors.slug(prefix)[:_LONGEST_PREFIX]}".rstrip("-")
        self._edits = ListingEdits(memory)
        self._archive = memory.find(ARCHIVE) or ARCHIVE
        self._taken = {layout.key(name) for name in memory.names}
        self._texts: dict[str, str] = {}
        self._index_lines: list[str] = []
        self._lines: list[str] = []
        self._report: dict[_Outcome, list[str]] = {outcome: [] for outcome in get_args(_Outcome)}

    def plan(self) -> MemoryChange:
        wanted = {mirror.source: mirror for mirror in mirrors.mirrors(self._diary)}
        existing = self._existing()
        if not wanted and not existing:
            raise MemtoadError(
                "empty_diary",
                "The diary has no state, decision or fact to mirror yet. Run /bootstrap first.",
            )
        for source, mirror in wanted.items():
            self._put(mirror, existing.get(source))
        for source in sorted(existing.keys() - wanted.keys()):
            self._label_gone(source, existing[source])
        for group in get_args(HubGroup):
            subjects = [mirror.subject for mirror in wanted.values() if mirror.group == group]
            self._link_hub(group, subjects)
        texts = {**self._texts, **self._edits.texts()}
        if self._index_lines:
            index = texts.get(INDEX, self._memory.listings.get(INDEX, ""))
            texts[INDEX] = with_section(index, _HEADING, self._index_lines)
        native = unrecorded(self._memory.notes, self._diary)
        data: dict[str, object] = {str(outcome): names for outcome, names in self._report.items()}
        data["not_in_diary"] = native
        return MemoryChange(texts, data, self._summary(native))

    def _existing(self) -> dict[str, str]:
        """Return this project's mirrored notes by source. Of two copies, the first counts."""
        found: dict[str, str] = {}
        for name, note in self._memory.notes.items():
            source = str(note.fields.get(SOURCE_FIELD))
            if source.startswith(self._origin):
                found.setdefault(source.removeprefix(self._origin), name)
        return found

    def _summary(self, native: list[str]) -> list[str]:
        counted: tuple[_Outcome, ...] = ("added", "updated", "unchanged")
        counts = ", ".join(f"{len(self._report[outcome])} {outcome}" for outcome in counted)
        lines = [f"Mirrored notes: {counts}.", *self._lines]
        if native:
            lines.append("Not yet in the diary (`memtoad import native` brings them over):")
            lines += [f"  {name}" for name in native]
        return lines

    def _put(self, mirror: Mirror, name: str | None) -> None:
        old = self._memory.notes[name] if name else None
        name = name or self._free_name(mirror)
        outcome = self._outcome(name, old, mirror)
        self._report[outcome].append(name)
        if outcome in ("added", "updated"):
            source = self._origin + mirror.source
            self._texts[name] = mirrors.note_text(layout.stem(name), mirror, source, old)
        self._point_at(name, old, mirror)

    def _point_at(self, name: str, old: NativeNote | None, mirror: Mirror) -> None:
        pointers = self._memory.pointing_at.get(name, [])
        line = _pointer(name, mirror.description)
        if old and GONE_FIELD in old.fields:  # its source is back, as after a change of branch
            for pointer in pointers:
                self._edits.remove(pointer)
            pointers = []
        elif name in self._texts:
            for pointer in pointers:
                if len(pointer.links) == 1:  # a line that also links elsewhere is someone's own
                    self._edits.reword(pointer, line)
        if not pointers and mirror.group:
            self._edits.add(self._hub(mirror.group), line, f"Diary {mirror.group}")
        elif not pointers:
            self._index_lines.append(line)

    def _outcome(self, name: str, old: NativeNote | None, mirror: Mirror) -> _Outcome:
        if old is None:
            return "added"
        if GONE_FIELD in old.fields:
            return "updated"
        edited = old.fields.get(DIGEST_FIELD) != mirrors.digest(old.body)
        if old.fields.get(DIGEST_FIELD) != mirrors.digest(mirror.body):
            if edited:
                self._lines.append(f"Edited, but the diary changed too; see the backup: {name}")
            return "updated"
        if edited:
            self._lines.append(f"Edited and left so; put the change in the diary: {name}")
            return "edited"
        return "unchanged"

    def _free_name(self, mirror: Mirror) -> str:
        stem = f"{self._stem}-{mirror.kind}-{mirrors.slug(mirror.subject)}".rstrip("-")
        name = f"{stem}.md"
        number = 1
        while layout.key(name) in self._taken:
            number += 1
            name = f"{stem}-{number}.md"
        self._taken.add(layout.key(name))
        return name

    def _label_gone(self, source: str, name: str) -> None:
        note = self._memory.notes[name]
        reason = self._reason(source)
        self._report["source_gone"].append(name)
        self._lines.append(f"Source gone ({reason}); kept and archived: {name}")
        if GONE_FIELD in note.fields:
            return
        self._texts[name] = mirrors.gone_text(note, reason)
        for pointer in self._memory.pointing_at.get(name, []):
            if len(pointer.links) == 1:
                self._edits.remove(pointer)
        self._edits.add(self._archive, _pointer(name, mirrors.gone_description(note, reason)))

    def _reason(self, source: str) -> str:
        kind, _, key = source.partition(":")
        entry = self._diary.by_key.get(key)
        if kind == "decision" and entry:
            newer = self._diary.current(entry)
            if newer.key != key:
                return f"superseded by {newer.slug}"
            if not entry.is_active:
                return entry.status
        return "not in the diary any more"

    def _hub(self, group: HubGroup) -> str:
        return f"hub-{self._stem}-{group}.md"

    def _link_hub(self, group: HubGroup, subjects: list[str]) -> None:
        """The hook names the newest subjects, since those words make the model open the hub."""
        hub = self._hub(group)
        title = f"Diary {group}"
        line = write_pointer(title, hub, ", ".join(dict.fromkeys(subjects)) or "none at present")
        pointers = self._memory.pointing_at.get(hub, [])
        for pointer in pointers:
            if pointer.text.startswith(f"- [{title}]({hub})") and len(pointer.links) == 1:
                self._edits.reword(pointer, line)
        if subjects and not pointers and hub in {*self._memory.names, *self._edits.texts()}:
            self._index_lines.append(line)


def _pointer(name: str, description: str) -> str:
    return write_pointer(layout.stem(name).removeprefix("memtoad-"), name, description)
