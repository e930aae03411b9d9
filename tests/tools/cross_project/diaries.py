"""Lessons for the other projects."""

WEBHOOKS = """# Lessons Learned

## sign-webhooks (April 2026)

**Rule**: Verify the signature of every webhook before parsing it.

**Why**: A forged call once refunded an order.

**Tags**: security

## trust-the-proxy (May 2025; retired June 2025: the proxy is gone)

**Rule**: The proxy checks each webhook.
"""


def many(prefix, count):
    entry = "## {0}-{1} (May 2026)\n\n**Rule**: Keep {0} number {1} away from the cold store.\n\n"
    return "# Lessons\n\n" + "".join(entry.format(prefix, number) for number in range(count))
