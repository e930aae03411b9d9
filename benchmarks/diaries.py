"""The diaries to measure on: real ones from a corpus, and made-up ones of any size."""

import itertools
import random
from pathlib import Path

_SYLLABLES = "ba ke di lo mu ra se ti vo na pe gu fa zi ho".split()
_COMMON = "the a of to is and in cache retry invoice schema queue token deploy timeout".split()
PROMPT = "why does the invoice queue retry after a deploy timeout"


def real_diaries(corpus: Path | None) -> dict[str, dict[str, str]]:
    """Return the files of each of a corpus's diaries, by its name."""
    found = {}
    for folder in sorted(corpus.glob("*/diary")) if corpus else ():
        texts = {f"diary/{path.name}": path.read_text("utf-8") for path in folder.glob("*.md")}
        found[folder.parent.name] = texts
    return found


def generated_diaries(sizes: list[int]) -> dict[str, dict[str, str]]:
    """Return the files of a diary of each size, by a title for a table."""
    return {f"{size:,} entries": diary(size) for size in sizes}


def diary(entries: int) -> dict[str, str]:
    """Return `entries` entries with a real diary's length and spread of words, and some notes."""
    rng = random.Random(entries)
    words = _COMMON[:7] + ["".join(parts) for parts in itertools.product(_SYLLABLES, repeat=3)]
    for rank, word in enumerate(_COMMON[7:], 1):  # the prompt's words are fairly common ones
        words.insert(20 * rank, word)
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def prose(count: int) -> str:
        return " ".join(rng.choices(words, cum_weights=weights, k=count)).capitalize() + "."

    def entry(number: int, lead: str) -> str:
        extra = f"**When**: {prose(6)}\n**Applies to**: `src/part{number % 300}/**`"
        guard = "\n**Forbid**: `\\butcnow\\(`" if number % 300 == 1 else ""
        why = " ".join(prose(20) for _ in range(5))
        heading = (
            f"## {'-'.join(rng.choices(words[200:], k=3))}-{number} (March {2026 - number // 2000})"
        )
        return f"{heading}\n\n{lead}{prose(30)}\n\n**Why**: {why}\n\n{extra}{guard}\n\n---\n\n"

    notes = "".join(f"- **2026-03-02** on `main`: {prose(40)}\n\n" for _ in range(entries // 10))
    return {
        **{f"src/part{number}/code.py": "" for number in range(min(entries, 300))},  # none is stale
        "diary/session_context.md": f"# Session Context\n\n**Last Updated**: 2026-03-02\n\n"
        f"## Current State\n\n{prose(60)}\n\n## Most Recent Sessions\n\n{notes}"
        f"## Open Items\n\n1. {prose(20)}\n",
        "diary/architectural_decisions.md": "# Architectural Decisions\n\n"
        + "".join(entry(number, "") for number in range(0, entries, 2)),
        "diary/lessons_learned.md": "# Lessons Learned\n\n"
        + "".join(entry(number, "**Rule**: ") for number in range(1, entries, 2)),
    }
