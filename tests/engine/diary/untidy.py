"""A decisions file with the departures from the format that real diaries have."""

UNTIDY = """# Architectural Decisions

## Arc

Last full review: June 2026

<!-- memstore:digests:start -->

**Index**
- short-form

**Digests**

**short-form** (April 2026) Kept in brief. mem:1234

<!-- memstore:digests:end -->

## queue-first (November 18, 2026) (→ ADR-0006)

Jobs go through a queue. Supersedes (→ `Cron-Jobs`).

**WHY**: It qualifies rather than reverses (→ small-images), and a → b is no reference.
## small-images (prior session)

Images stay small.

```md
## quoted-heading (May 2026)
```

**Why:** Pulls were slow (→ queue-first has the figures).

The file's preamble, in the middle.

---

## Cron-Jobs (June 2026)

Jobs run from cron.

## polling (May 2026) — SUPERSEDED July 2026

**Superseded by (→ Cron-Jobs).** We poll.

## old-cache (March 2025; retired Nov 2026: superseded by nothing)

Gone.

## new-api (March 2026, supersedes old-api, older-api)

One API.
"""
