"""The predictor's way of giving up."""


class UnsureError(Exception):
    """What the command would do cannot be known without running it."""
