"""Writing the text of entries and their labels."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from memtoad.diary.model import Entry
from memtoad.diary.read.entries import parse_entry
from memtoad.diary.write.changes import Draft
from memtoad.text import markdown
from memtoad.text.lines import newline_of, one_line, with_newline
from memtoad.text.words import STOPWORDS

REVERSAL = "This reverses (→ {})."
_SLUG_WORDS = 6
_SLUG_LENGTH = 60
_NEGATIONS = {"no", "not", "never", "dont"}


def derive_slug(text: str) -> str:
    """Make a slug from the first telling words of `text`."""
    letters = unicodedata.normalize("NFKD", re.sub("['’]", "", text[:500])).casefold()
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    words = re.findall(r"[^\W_]+", bare)
    telling = [word for word in words if word not in STOPWORDS or word in _NEGATIONS]
    return "-".join((telling or words)[:_SLUG_WORDS])[:_SLUG_LENGTH].strip("-") or "entry"


def entry_body(draft: Draft) -> str:
    """Write an entry below its heading, from a draft."""
    kind = draft.kind
    statement = markdown.escape(draft.text)
    why = markdown.escape(draft.why or "")
    if old := draft.reverses:
        stated = parse_entry(kind, f"## x\n\n{statement}\n\n{why}").reverses
        sentence = "" if old.casefold() in map(str.casefold, stated) else REVERSAL.format(old)
        if sentence and why:
            why += ("\n\n" if why.endswith(("```", "~~~")) else " ") + sentence
        elif sentence:
            statement += "\n\n" + sentence
    paragraphs = [markdown.hang("**Rule**:", statement) if kind == "lesson" else statement]
    if why:
        paragraphs.append(markdown.hang("**Why**:", why))
    short = {
        "When": one_line(draft.when or ""),
        "Applies to": ", ".join(markdown.code_span(p) for p in draft.applies_to or ()),
        "Forbid": draft.forbid and markdown.code_span(draft.forbid),
        "Tags": tag_list(draft.tags or ()),
    }
    if lines := [f"**{name}**: {value}" for name, value in short.items() if value]:
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)


def tag_list(tags: Sequence[str]) -> str:
    """Write tags so that they read back the same."""
    unique = dict.fromkeys(tag.strip() for tag in tags)
    return ", ".join(t if markdown.values(t) == [t] else markdown.code_span(t) for t in unique)


def with_tags(content: str, tags: list[str]) -> str:
    """Add tags to an entry, leaving the rest as it is."""
    newline = newline_of(content)
    line = re.search(r"(?im)^\*\*tags(?::\*\*|\*\*:)[^\r\n]*", markdown.mask(content))
    if line:
        end = line.start() + len(line[0].removesuffix(f" {markdown.ALLOW_SECRET}"))
        return f"{content[:end]}, {tag_list(tags)}{content[end:]}"
    return f"{content}{newline * 2}**Tags**: {tag_list(tags)}"


def with_label(content: str, label: str) -> str:
    """Put a label such as `; superseded by x` after the heading's date.

    A retirement stays last, because its reason is free text.
    """
    heading, body = markdown.split_heading(content)
    place = re.search(r"\((?!→)[^)]*?((?i:; *retired(?![\w-]))|\))", heading)
    if place:
        return heading[: place.start(1)] + label + heading[place.start(1) :] + body
    return f"{heading.rstrip()} ({label[2:]}){body}"


def folded(new: str, old: Entry, clause: str | None) -> str:
    """Return entry `new` with `old` folded into its Why and its heading."""
    newline = newline_of(new)
    if clause is None:
        body = re.sub(r"(?im)^[ *_]*superseded by \(→ [^)]*\)[.*]*$", "", old.body)
        labels = list(re.finditer(rf"(?m)^[ \t]*{markdown.FIELD}", markdown.mask(body)))
        for label in reversed(labels):  # or they would become fields of the new entry
            body = (
                f"{body[: label.start()]}Its {(label[1] or label[2]).lower()}:{body[label.end() :]}"
            )
    else:
        body = markdown.escape(clause)
    when = f", {old.date}" if old.date else ""
    addition = markdown.hang(f"Before that ({old.slug}{when}):", body.strip())
    new = new.replace(" " + REVERSAL.format(old.slug), "", 1)  # the label says it from now on
    masked = markdown.mask(new)
    why = re.search(r"(?im)^[ *_-]*why[*_]*:", masked)
    after = re.compile(r"(?im)^\*\*(?:when|applies to|forbid|tags)\**:")
    following = after.search(masked, why.end() if why else 0)
    end = len(new[: following.start()].rstrip()) if following else len(new)
    addition = "\n\n" + (addition if why else markdown.hang("**Why**:", addition))
    new = new[:end] + with_newline(addition, newline) + new[end:]
    slugs = ", ".join([old.slug, *old.supersedes])
    heading = markdown.split_heading(new)[0]
    if listed := re.search(r"(?i)[(,;] *supersedes [^;)]*", heading):
        known = old.key in re.split(r"[\s,]+", listed[0].casefold())
        return new if known else f"{heading[: listed.end()]}, {slugs}{new[listed.end() :]}"
    return with_label(new, f", supersedes {slugs}")
