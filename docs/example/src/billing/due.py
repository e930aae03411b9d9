"""When an invoice falls due."""

from datetime import datetime, timedelta


def due_date(sent: datetime) -> datetime:
    return sent + timedelta(days=30)
