"""Telling entries from the topics above them and from the parts within them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from memtoad_tools.importers.parsing.fields import paragraphs
from memtoad_tools.importers.readers.log.furniture import block_reason, section_reason
from memtoad_tools.importers.readers.log.labels import USUAL_PARTS, label_name, opening_label
from memtoad_tools.importers.readers.log.outline import Block, Section, joined
from memtoad_tools.importers.readers.log.passages import Passage, Topics
from memtoad_tools.importers.readers.log.tables import row_passages
from memtoad_tools.importers.readers.log.titles import Title, read_title

_INTRODUCTION = 160  # characters; more prose than this under a topic is worth an entry
_NAME_LENGTH = 30  # characters; a longer word is a path or a command, which can be an entry


def cut_passages(root: Section) -> list[Passage]:
    """Return all of a file's text, in its order."""
    return list(_Cutter(_part_names(root)).file(root))


def _part_names(root: Section) -> frozenset[str]:
    """A sub-heading or a label that comes up again and again names a part, and no entry."""
    counts: Counter[str] = Counter()
    for section in root.walk():
        names = {label_name(child.title) for child in section.children}
        counts.update(name for name in names if not read_title(name).date)
        counts.update(opening_label(block.content) for block in section.blocks)
    return USUAL_PARTS | {name for name, count in counts.items() if name and count > 1}


@dataclass(frozen=True)
class _Cutter:
    part_names: frozenset[str]

    def file(self, root: Section) -> Iterator[Passage]:
        yield from self._opening(root)
        for section in root.children:
            if section is root.children[0] and self._is_file_title(section, root):
                yield Passage(section.line, section.title, "", skip_reason="it is the file's title")
                yield from self._opening(section)
                for child in section.children:
                    yield from self._section(child, ())
            else:
                yield from self._section(section, ())

    def _is_file_title(self, section: Section, root: Section) -> bool:
        if self._has_parts(section) or read_title(section.title).id:
            return False
        if len(root.children) > 1:  # a title can share its level with what follows it
            return section.level == 1 and not section.blocks and not section.children
        is_one_entry = not section.children and self._is_labelled(section)
        return section.level == 1 and not is_one_entry

    def _opening(self, section: Section) -> Iterator[Passage]:
        """Read what stands under no heading but the file's title."""
        blocks = section.blocks
        if not section.children and not any(map(self._starts_entry, blocks)):
            for block in blocks:  # the file is nothing but paragraphs
                yield Passage(block.line, "", block.text, skip_reason=block_reason(block))
            return
        start = len(blocks)
        for index, block in enumerate(blocks):
            is_listed = block.kind in ("item", "table") and not self._part_of(block)
            if is_listed or (not section.children and self._starts_entry(block)):
                start = index
                break
        if start:
            yield _introduction("", blocks[:start])
        yield from self._listed(blocks[start:], ())

    def _section(self, section: Section, topics: Topics) -> Iterator[Passage]:
        title = read_title(section.title)
        if reason := section_reason(section):
            yield Passage(section.line, section.title, _body(section), skip_reason=reason)
        elif not section.blocks and not section.children and title.names_topic:
            yield Passage(section.line, section.title, "", skip_reason="nothing stands under it")
        elif self._is_entry(section, title):
            yield Passage(section.line, section.title, _body(section), topics)
        else:
            yield from self._topic(section, title, topics)

    def _topic(self, section: Section, title: Title, topics: Topics) -> Iterator[Passage]:
        within = (*topics, title)
        passages: list[Passage] = []
        if self._lists_entries(section, title):
            start = next(i for i, block in enumerate(section.blocks) if self._starts_entry(block))
            passages += self._listed(section.blocks[start:], within)
        else:
            start = len(section.blocks)
        for child in section.children:
            passages += self._section(child, within)
        lead = section.blocks[:start]
        if len(joined(lead)) > _INTRODUCTION or any(map(self._part_of, lead)):
            yield Passage(section.line, section.title, joined(lead), topics)
        elif lead:
            yield _introduction(section.title, lead)
        elif all(passage.skip_reason for passage in passages):
            yield Passage(section.line, section.title, "", skip_reason="no entry stands under it")
        yield from passages

    def _is_entry(self, section: Section, title: Title) -> bool:
        if not section.children:
            return not self._lists_entries(section, title)
        if self._has_parts(section):
            return True
        # Sub-headings of its own making still belong to an entry that has already begun.
        has_begun = bool(title.id and section.blocks) or self._is_labelled(section)
        return has_begun and not any(map(self._stands_alone, section.children))

    def _stands_alone(self, section: Section) -> bool:
        title = read_title(section.title)
        is_named = bool(title.id or title.date)
        return is_named or self._is_labelled(section) or self._has_parts(section)

    def _has_parts(self, section: Section) -> bool:
        parts = [child for child in section.children if label_name(child.title) in self.part_names]
        if not parts or len(parts) * 2 < len(section.children):
            return False
        if any(self._has_parts(part) or self._is_labelled(part) for part in parts):
            # Those are entries that share a title, or topics that come up again.
            return all(label_name(part.title) in USUAL_PARTS for part in parts)
        return True

    def _lists_entries(self, section: Section, title: Title) -> bool:
        """Say whether a section's own blocks are several entries, and not the text of one."""
        if title.id:
            return False
        starts = [block for block in section.blocks if self._starts_entry(block)]
        if not starts or self._is_labelled(section):
            return False
        first = section.blocks.index(starts[0])
        if len(joined(section.blocks[:first])) > len(joined(section.blocks[first:])) / 2:
            return False  # the list only illustrates the prose
        items = [block for block in starts if block.kind == "item"]
        if items and not items[0].content.startswith("**"):
            if first and section.blocks[first - 1].text.endswith(":"):
                return False  # the items finish a sentence
            if sum(map(_is_name, items)) * 2 > len(starts):
                return False  # it is mostly a list of names
        if title.names_topic:
            return len(starts) > 1 or starts[0].kind != "prose"
        has_lead_ins = all(
            block.kind == "item" and block.content.startswith("**") for block in section.blocks
        )
        return has_lead_ins and len(starts) > 1 and not any(map(self._part_of, starts))

    def _listed(self, blocks: list[Block], topics: Topics) -> Iterator[Passage]:
        """Cut bullets, rows and paragraphs with bold lead-ins. Other blocks follow their entry."""
        groups: list[list[Block]] = []
        opener = ""  # the part that began the last entry, so that its return begins the next
        is_open = False
        for block in blocks:
            stands_apart = block.kind == "table" or bool(block_reason(block))
            part = self._part_of(block)
            continues = part != opener if part else not self._starts_entry(block)
            if is_open and continues and not stands_apart:
                groups[-1].append(block)
            else:
                groups.append([block])
                opener = part
            is_open = not stands_apart
        for first, *rest in groups:
            if first.kind == "table":
                yield from row_passages(first, topics)
            else:
                body = paragraphs(first.content, joined(rest))
                yield Passage(first.line, "", body, topics, block_reason(first))

    def _starts_entry(self, block: Block) -> bool:
        is_listed = block.kind in ("item", "table")
        return is_listed or block.text.startswith("**") or bool(self._part_of(block))

    def _is_labelled(self, section: Section) -> bool:
        """Say whether a section has the parts of one entry, each once."""
        labels = [name for name in map(self._part_of, section.blocks) if name]
        if not labels:
            return False
        opens_with_item = section.blocks[0].kind == "item" and not self._part_of(section.blocks[0])
        return not opens_with_item and labels.count(labels[0]) == 1

    def _part_of(self, block: Block) -> str:
        """Return the name of the part that a block starts, if it starts one."""
        name = opening_label(block.content)
        return name if name in self.part_names else ""


def _is_name(item: Block) -> bool:
    """One short word, such as a package's name, is no entry by itself."""
    return len(item.content) < _NAME_LENGTH and item.content.isascii() and " " not in item.content


def _introduction(heading: str, blocks: list[Block]) -> Passage:
    return Passage(blocks[0].line, heading, joined(blocks), skip_reason="it is an introduction")


def _body(section: Section) -> str:
    """Return all that is under a heading. Sub-headings become labels, which a diary can hold."""
    texts = [joined(section.blocks)]
    for child in section.children:
        if child.title:
            texts.append(f"**{child.title.strip('*').rstrip(':：?')}:**")
        texts.append(_body(child))
    return paragraphs(*texts)
