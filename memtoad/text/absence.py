"""Telling the sentences that say a file is not there from those that rely on it."""

from __future__ import annotations

import re

from memtoad.text import markdown

_GONE = r"(?:removed|deleted|dropped|retired|gone)"
_SAYS_ABSENT = re.compile(
    r"(?:\bnot|n['’]t|\bnever)\s+(?:\w+\s+)?(?:exist(?:s|ed)?|(?:re-?)?created?|reintroduce)\b"
    r"|\bno\s+longer\b|\bnon-?existent\b|\bformerly\b|\bused\s+to\s+(?:be|live|have)\b"
    rf"|\b(?:was|were|been|got|we|now|since)\s+(?:\w+\s+)?{_GONE}\b|\b(?:is|are)\s+gone\b"
    rf"|\A\W*{_GONE}\b|[(:—|]\s*{_GONE}\b"
    # German, Spanish and Portuguese, French, then Chinese and Japanese.
    r"|\b(?:gel(?:ö|oe)scht|entfernt|existiert\s+nicht|nicht\s+mehr)"
    r"|\b(?:n[oã]o?\s+existe|eliminad[oa]|removid[oa]|n['’]existe|supprimé)"
    r"|已删除|已退役|已清理|已移除|不存在|削除済|存在しない",
    re.I,
)
# These speak only of the name that follows: "no `lib/` folder", "renamed from `a.py`", ~~`a.py`~~.
_DENIED_NAME = re.compile(
    r"(?:\b(?:no(?:\s+(?:more|such|separate))?|keine?n?|(?:renamed|moved)\s+from"
    r"|(?:never|not|don['’]t)\s+(?:add|have)(?:\s+an?)?)\s+|没有)"
    r"[*_]*(?:`[^`\n]+`|[\w.-]+/\S*)(?:,?\s+n?or\s+`[^`\n]+`)*|~~[^~\n]+~~",
    re.I,
)
# What follows "use" or "see" is meant to be there, even where the sentence began with a removal.
_CLAUSE = re.compile(
    r"((?<=[.!?;])[*_)]*\s|[。；]|(?:[,:—]|\bso|\band)\s(?=(?:use|see|read|edit)\b)"
    r"|\b(?:in favou?r of|replaced (?:by|with))\b)"
)
_BLOCK_START = re.compile(rf"(?m)^(?=[ \t]*(?:{markdown.LIST_MARKER}\s|[#|]))|(?<=\n\n)")
_ITEM = re.compile(rf"([ \t]*)(?:{markdown.LIST_MARKER}\s|\|)")
_ABOVE_ANY_ITEM = -1  # the depth of a paragraph or a heading


def without_absences(text: str) -> str:
    """Blank out whatever speaks of things that do not exist. Offsets and lines stay true."""
    blocks = []
    lead_in_depth = None  # of the block that says that its whole list is absent
    for block in _BLOCK_START.split(text):
        item = _ITEM.match(block)
        depth = len(item[1]) if item else _ABOVE_ANY_ITEM
        if not block.strip() or (lead_in_depth is not None and depth > lead_in_depth):
            blocks.append(_blank(block))
            continue
        lead_in_depth = depth if _introduces_absences(block) else None
        blocks += map(_without_absence, _CLAUSE.split(block))
    return "".join(blocks)


def _introduces_absences(block: str) -> bool:
    block = block.rstrip("*_ \r\n")
    is_lead_in = block.startswith("#") or block.endswith((":", "："))
    return is_lead_in and bool(_SAYS_ABSENT.search(_CLAUSE.split(block)[-1]))


def _without_absence(clause: str) -> str:
    if _SAYS_ABSENT.search(clause):
        return _blank(clause)
    return _DENIED_NAME.sub(lambda denied: _blank(denied[0]), clause)


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
