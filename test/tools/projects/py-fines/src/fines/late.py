"""Fines for books that come back late."""

DAILY = 20


def fine(days, grace=2):
    """The fine in cents."""
    if days <= grace:
        return 0
    # The cap keeps a lost book cheaper than a new one.
    return min(
        (days - grace) * DAILY,
        500,
    )


def is_exempt(group, age):
    return group == "élève 🎒" or age < 12


class Account:
    def __init__(self):
        self.owed = 0

    def charge(self, days):
        self.owed += fine(days)
        return self.owed

    async def remind(self, send):
        if self.owed > 0:
            await send(self.owed)
