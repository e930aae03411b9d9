"""Telling the words that say a thing is not there, or not wanted, from those that rely on it."""

from __future__ import annotations

import re

from memtoad.text import markdown

# These are compiled on first use, because a hook that loads them seldom needs them.
_GONE = r"(?:removed|deleted|dropped|retired|gone)"
_SAYS_ABSENT = (
    r"(?i)(?:\bnot|n['’]t|\bnever)\s+(?:\w+\s+)?(?:exist(?:s|ed)?|(?:re-?)?created?|reintroduce)\b"
    r"|\bno\s+longer\b|\bnon-?existent\b|\bformerly\b|\bused\s+to\s+(?:be|live|have)\b"
    rf"|\b(?:was|were|been|got|we|now|since)\s+(?:\w+\s+)?{_GONE}\b|\b(?:is|are)\s+gone\b"
    rf"|\A\W*{_GONE}\b|[(:—|]\s*{_GONE}\b"
    # German, Spanish and Portuguese, French, then Chinese and Japanese.
    r"|\b(?:gel(?:ö|oe)scht|entfernt|existiert\s+nicht|nicht\s+mehr)"
    r"|\b(?:n[oã]o?\s+existe|eliminad[oa]|removid[oa]|n['’]existe|supprimé)"
    r"|已删除|已退役|已清理|已移除|不存在|削除済|存在しない"
)
# These speak only of the name that follows: "no `lib/` folder", "renamed from `a.py`", ~~`a.py`~~.
_DENIED_NAME = (
    r"(?i)(?:\b(?:no(?:\s+(?:more|such|separate))?|keine?n?|(?:renamed|moved)\s+from"
    r"|(?:never|not|don['’]t)\s+(?:add|have)(?:\s+an?)?)\s+|没有)"
    r"[*_]*(?:`[^`\n]+`|[\w.-]+/\S*)(?:,?\s+n?or\s+`[^`\n]+`)*|~~[^~\n]+~~"
)
# What follows "use" or "see" is meant to be there, even where the sentence began with a removal.
_CLAUSE = (
    r"((?<=[.!?;])[*_)]*\s|[。；]|(?:[,:—]|\bso|\band)\s(?=(?:use|see|read|edit)\b)"
    r"|\b(?:in favou?r of|replaced (?:by|with))\b)"
)
_SAYS_ALTERNATIVE = (
    r"(?i)\b(?:rejected|alternatives|(?:an|the)\s+alternative|considered|tried|abandoned"
    r"|previously|verworfen)\b"
)
# In backticks, or a whole word with a dot or a slash inside.
_NAME = r"(?:`[^`\n]+`|(?<![\w./-])(?=[\w-]*[./]\w)[\w./-]+(?![\w./-]))"
# What may stand between a verb and its object: "the old", but not "floats in".
_PREPOSITIONS = "in|into|inside|under|on|at|to|from|for|of|with|by|through|via|using"
_ATTRIBUTES = rf"(?:(?!(?:{_PREPOSITIONS}|it)\b)[\w'’-]+\s+){{0,3}}"
_NAMES = rf"{_ATTRIBUTES}[*_]*{_NAME}(?:\**(?:,?\s+(?:n?or|and)\s|[,/])\s*{_NAME}){{0,9}}"
# "Never call `a` without a lock" is a rule for using `a`, and so relies on it.
_CONDITION = r"[^.;]{0,80}\b(?:without|before|after|unless|until|while|twice)\b"
_REJECTED_NAME = (
    r"(?i)(?:\b(?:never|not|don['’]t|stop)\s+(?:(?:us|call|import)(?:e|ing)?|bring\s+back)|\bavoid)"
    rf"\s+(?!{_NAMES}{_CONDITION}){_NAMES}"
    rf"|\b(?:(?:instead|in\s+place)\s+of|rather\s+than|(?:away|migrated|switched)\s+from)\s+{_NAMES}"
    r"|(?<!never )(?<!not )(?<!n['’]t )"  # "never remove `a`" wants it kept
    rf"\b(?:(?:replac|remov|delet|retir|renam)(?:e[sd]?|ing)|drop(?:ped)?|moved)\**\s+{_NAMES}"
    rf"|(?:\b(?:old|legacy|former|never)|[,(]\s*not)\s+{_NAME}"
    rf"|{_NAME}\s+(?:\w+\s+){{0,3}}?(?:(?:replaced|renamed|moved)\s+(?:by|with|to)"
    r"|deprecated|obsolete|banned|forbidden|(?:not|never)\s+be\s+(?:used|called|imported))\b"
)
_BLOCK_START = rf"(?m)^(?=[ \t]*(?:{markdown.LIST_MARKER}\s|[#|]))|(?<=\n\n)"
_ITEM = rf"([ \t]*)(?:{markdown.LIST_MARKER}\s|\|)"
_ABOVE_ANY_ITEM = -1  # the depth of a paragraph or a heading


def without_absences(text: str) -> str:
    """Blank out whatever speaks of things that do not exist. Offsets and lines stay true."""
    return re.sub(_DENIED_NAME, _blank_match, _without_clauses(text, _SAYS_ABSENT))


def without_rejections(text: str) -> str:
    """Blank out each name that is said to be forbidden, replaced or on its way out."""
    return re.sub(_REJECTED_NAME, _blank_match, text)


def without_alternatives(text: str) -> str:
    """Blank out whatever speaks of a way that was not taken."""
    return _without_clauses(text, _SAYS_ALTERNATIVE)


def _without_clauses(text: str, pattern: str) -> str:
    """Blank out each clause that matches, and each list that such a clause leads in."""
    blocks = []
    lead_in_depth = None  # of the block that speaks for its whole list
    for block in re.split(_BLOCK_START, text):
        item = re.match(_ITEM, block)
        depth = len(item[1]) if item else _ABOVE_ANY_ITEM
        if not block.strip() or (lead_in_depth is not None and depth > lead_in_depth):
            blocks.append(_blank(block))
            continue
        lead_in_depth = depth if _leads_in(block, pattern) else None
        for clause in re.split(_CLAUSE, block):
            blocks.append(_blank(clause) if re.search(pattern, clause) else clause)
    return "".join(blocks)


def _leads_in(block: str, pattern: str) -> bool:
    block = block.rstrip("*_ \r\n")
    is_lead_in = block.startswith("#") or block.endswith((":", "："))
    return is_lead_in and bool(re.search(pattern, re.split(_CLAUSE, block)[-1]))


def _blank_match(found: re.Match[str]) -> str:
    return _blank(found[0])


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
