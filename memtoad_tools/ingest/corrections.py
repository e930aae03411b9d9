"""Recognising a message in which the user corrects the agent."""

import re

from memtoad.text.lines import one_line
from memtoad.text.words import terms
from memtoad_tools.ingest.proposals import Proposal

_LONGEST_MESSAGE = 2000
_OBJECTION = re.compile(
    r"(?i)(?:(?:no+|nope|wrong|stop|wait|actually|incorrect|not (?:like )?that|not quite)"
    r"\s*(?:[,.!:;—–]|\s-|\n)+\s*|actually\s+|no\s+(?=don|do not|never|use\b|we\b|you\b)"
    r"|(?:that|this|it)(?:['’]?s| is) (?:wrong|incorrect|not (?:right|correct|what I \w+(?: for)?))"
    r"\s*[,.!:;—–-]+\s*)+"
)
_STANDING_RULE = re.compile(
    r"(?i)(?:^|[.!,;:—-]\s+)(?:(?:please|and|but|also|we|you|should|must)\s+)*"
    r"(?:never|always|don['’]?t|do not|stop \w+ing|shouldn['’]?t|should not|must not)\b"
    r"|\b(?:I (?:already )?(?:told you|said)|from now on|in (?:the )?future|next time)\b"
    r"|\buse \S+(?: \S+){0,6}? (?:instead|rather than|not)\b"
)
_DIRECTION = re.compile(
    r"(?i)\b(?:use[sd]?|should|must|needs?|ha(?:s|ve) to|instead|not|only|prefer|keep|put|run"
    r"|go(?:es)? (?:in|through)|lives?|belongs?)\b|n['’]t\b"
)
_SMALL_TALK = re.compile(
    r"(?i)\b(?:never ?mind|(?:don['’]?t|do not) (?:worry|know|think|mind|care|understand|see|get"
    r"|remember|bother)|for now|yet|(?:is|['’]s|looks?) (?:fine|good|great))\b"
)


def correction(message: str, day: str, replying: bool) -> Proposal | None:
    """Return the lesson in a message. `replying` says that the agent has done something to answer.

    An opening prompt may say "never" too, but it corrects nothing.
    """
    if len(message) > _LONGEST_MESSAGE or message.startswith(("<", "/", "[Request", "Caveat:")):
        return None
    prose = re.sub(r"(?s)```.*?(?:```|\Z)|(?<![^\n])>[^\n]*", "", message).strip()
    objection = _OBJECTION.match(prose)
    if not (objection or replying):
        return None
    rest = prose[objection.end() :] if objection else prose
    sentences = [
        one_line(sentence)
        for sentence in re.split(r"(?<=[.!?])\s+|\n\s*\n", rest)
        if not sentence.rstrip().endswith("?")
        and (not _SMALL_TALK.search(sentence) or re.search(r"(?i)always|never(?! ?mind)", sentence))
    ]
    telling = (
        number
        for number, sentence in enumerate(sentences)
        if _STANDING_RULE.search(sentence) or (objection and _DIRECTION.search(sentence))
    )
    first = next(telling, None)
    rule = "" if first is None else one_line(" ".join(sentences[first : first + 3]), 400)
    if len(terms(rule)) < (1 if re.search(r"(?i)\b(?:never|always)\b", rule) else 2):
        return None
    if re.match(r"[a-z'’]+\s", rule):
        rule = rule[0].upper() + rule[1:]
    why = f'The user had to correct the agent: "{one_line(prose, 600)}"'
    return Proposal("correction", rule + "." * rule[-1].isalnum(), why, "", day)
