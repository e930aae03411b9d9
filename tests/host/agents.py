"""A project for the other hosts' real clients, and the steps that each is driven through."""

import json

from tests.support import LESSONS, SMALL_DIARY

STATE = "The shop takes orders."
PROMPT = "Help me with issuing a partial refund"
FOR_THE_PROMPT = "The bank reverses same-day refunds."
FOR_THE_LEDGER = "The auditors compare old exports."
BY_THE_GUARD = "breaks no-naive-datetimes"
BY_THE_GATE = "Nothing in the command ran"
AFTER_THE_COMMIT = "git commit --amend --no-edit"

BAD_LINE = "due = datetime.utcnow()"
BAD_PATCH = f"""\
*** Begin Patch
*** Add File: src/fine.py
+fine = 1
*** Update File: src/billing/due.py
@@
-due = None
+{BAD_LINE}
*** End Patch
"""
_CHANGE = "echo 'more = 1' >> src/app.py"
COMMITS = [
    {"shell": _CHANGE},
    {"shell": "git commit -qam Denied"},
    {"shell": "python3 .claude/memtoad note --stage 'More was needed.' && git commit -qam Noted"},
    {"shell": "sh ship.sh"},  # the gate cannot see this one coming
]

_RECALLED = f"""
## ledger-is-append-only (January 2025)

Correct a row with a second row.

**Why**: {FOR_THE_LEDGER}

**Applies to**: `src/ledger.py`

## refunds-wait-a-day (January 2025)

Queue each partial refund until the next day.

**Why**: {FOR_THE_PROMPT}

**When**: issuing a partial refund
"""
# These fill the briefing, so only recall can bring the Whys above. Each letter takes three bytes.
_FILLER = (
    "\n## filler-{0} (March 2026)\n\n" + "在庫は毎晩数える。" * 15 + "\n\n**Why**: 理由{0}。\n"
)


def set_up_shop(copier, project, **answers):
    """Install Memtoad beside a diary and some code, and commit it all."""
    for name, text in SMALL_DIARY.items():
        project.write(name, text)
    project.append(LESSONS, _RECALLED + "".join(map(_FILLER.format, range(80))))
    project.write("src/billing/due.py", "due = None\n")
    project.write("src/ledger.py", "rows = []\n")
    project.write("ship.sh", f"{_CHANGE}; git commit -qam Unseen\n")
    copier.copy(project.root, **answers)
    project.sh("git config user.name Test; git config user.email test@example.com")
    project.backdate_diary()
    project.commit()
    return project


def subjects(project):
    """Return the subjects of the commits that were made since the set-up, oldest first."""
    return project.git("log", "--reverse", "--format=%s").splitlines()[2:]


def first_told(run, text):
    """Return the number of the first request to the model that holds a text, or None."""
    for number, request in enumerate(run.requests):
        if text in json.dumps(request, ensure_ascii=False):
            return number
    return None
