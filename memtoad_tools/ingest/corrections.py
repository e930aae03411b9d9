"""Recognising a message in which the user corrects the agent."""

import re

from memtoad.text.lines import one_line
from memtoad.text.words import terms
from memtoad_tools.ingest.proposals import Proposal, with_full_stop

_LONGEST_MESSAGE = 2000  # a longer one is a new task or a paste
_LONGEST_RULE = 400
_LONGEST_QUOTE = 600
_MOST_SENTENCES = 3
_NOT_TYPED = ("<", "/", "[Request", "Caveat:")  # a slash command, or text that the host put in
_FENCE_OR_QUOTE = re.compile(r"(?s)```.*?(?:```|\Z)|(?<![^\n])>[^\n]*")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n")
# How a correction opens: "No, ...", "Actually ...", "That's wrong. ..."
_OBJECTION = re.compile(
    r"(?i)(?:(?:no+|nope|wrong|stop|wait|actually|incorrect|not (?:like )?that|not quite)"
    r"\s*(?:[,.!:;—–]|\s-|\n)+\s*|actually\s+|no\s+(?=don|do not|never|use\b|we\b|you\b)"
    r"|(?:that|this|it)(?:['’]?s| is) (?:wrong|incorrect|not (?:right|correct|what I \w+(?: for)?))"
    r"\s*[,.!:;—–-]+\s*)+"
)
# A sentence that is a rule even without an objection before it.
_STANDING_RULE = re.compile(
    r"(?i)(?:^|[.!,;:—-]\s+)(?:(?:please|and|but|also|we|you|should|must)\s+)*"
    r"(?:never|always|don['’]?t|do not|stop \w+ing|shouldn['’]?t|should not|must not)\b"
    r"|\b(?:I (?:already )?(?:told you|said)|from now on|in (?:the )?future|next time)\b"
    r"|\buse \S+(?: \S+){0,6}? (?:instead|rather than|not)\b"
)
# After an objection, these weaker words are enough.
_DIRECTION = re.compile(
    r"(?i)\b(?:use[sd]?|should|must|needs?|ha(?:s|ve) to|instead|not|only|prefer|keep|put|run"
    r"|go(?:es)? (?:in|through)|lives?|belongs?)\b|n['’]t\b"
)
# This sounds like a rule, but holds for the moment at most.
_SMALL_TALK = re.compile(
    r"(?i)\b(?:never ?mind|(?:don['’]?t|do not) (?:worry|know|think|mind|care|understand|see|get"
    r"|remember|bother)|for now|yet|(?:is|['’]s|looks?) (?:fine|good|great))\b"
)


def correction(message: str, day: str, replying: bool) -> Proposal | None:
    """Return the lesson in a message. `replying` says that the agent has done something to answer.

    An opening prompt may say "never" too, but it corrects nothing.
    """
    if len(message) > _LONGEST_MESSAGE or message.startswith(_NOT_TYPED):
        return None
    prose = _FENCE_OR_QUOTE.sub("", message).strip()
    if objection := _OBJECTION.match(prose):
        rule = _rule_in(prose[objection.end() :], after_objection=True)
    elif replying:
        rule = _rule_in(prose, after_objection=False)
    else:
        return None
    if not _says_enough(rule):
        return None
    if re.match(r"[a-z'’]+\s", rule):  # an ordinary word, and not a name such as `pnpm-lock.yaml`
        rule = rule[0].upper() + rule[1:]
    why = f'The user had to correct the agent: "{one_line(prose, _LONGEST_QUOTE)}"'
    return Proposal("correction", with_full_stop(rule), why, "", day)


def _rule_in(prose: str, after_objection: bool) -> str:
    """Return the first sentence that tells the agent something, with those that follow it."""
    sentences = [one_line(part) for part in _SENTENCE_END.split(prose) if _is_statement(part)]
    for number, sentence in enumerate(sentences):
        if _STANDING_RULE.search(sentence) or (after_objection and _DIRECTION.search(sentence)):
            return one_line(" ".join(sentences[number : number + _MOST_SENTENCES]), _LONGEST_RULE)
    return ""


def _is_statement(sentence: str) -> bool:
    if sentence.rstrip().endswith("?"):
        return False
    if re.search(r"(?i)always|never(?! ?mind)", sentence):
        return True
    return not _SMALL_TALK.search(sentence)


def _says_enough(rule: str) -> bool:
    """One word of substance makes a rule only beside "never" or "always", as in "Never rebase"."""
    needed = 1 if re.search(r"(?i)\b(?:never|always)\b", rule) else 2
    return len(terms(rule)) >= needed
