"""Events from the payment provider."""


def is_new(event_id: str, seen: set[str]) -> bool:
    return event_id not in seen
