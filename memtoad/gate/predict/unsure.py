"""The predictor's way of giving up."""

from typing import Optional

Status = Optional[bool]  # whether a step succeeds, or None when it may go either way


class UnsureError(Exception):
    """What the command would do cannot be known without running it."""


def certain(status: Status) -> bool:
    """Return a status that the next step depends on."""
    if status is None:
        raise UnsureError
    return status
