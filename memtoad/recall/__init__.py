"""Bringing entries back: search, the briefing and unprompted recall."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import TypeVar

T = TypeVar("T")


def in_turns(rankings: Iterable[Iterable[T]]) -> list[T]:
    """Merge rankings so that each one's first comes before any one's second. None repeats."""
    merged = [item for turn in zip_longest(*rankings) for item in turn if item is not None]
    return list(dict.fromkeys(merged))
