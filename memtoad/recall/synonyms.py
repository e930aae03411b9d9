"""Words that programmers use for one another. A match through one of these counts for less."""

_GROUPS = """
folder directory dir | delete remove drop erase | bug defect fault | error exception failure crash
| config configuration settings | option flag switch | parameter argument | function method
| database db postgres mysql sqlite | doc documentation readme manual | example sample fixture
| spec specification standard | ci pipeline workflow | deploy release ship publish
| login signin authentication auth | permission authorization access | password credential secret
| slow latency performance | fast quick speed | retry resend reattempt | timeout deadline
| cache memoize | dependency package library | download fetch | upgrade bump | rename move
| circular cycle cyclic | deprecated legacy obsolete | conflict clash collision | merge rebase
| suffix extension | skip ignore omit | check validate verify | convert transform translate
| print output emit | log logging trace | duplicate copy repeat | limit cap quota
| parallel concurrent | lock mutex | queue backlog | schedule cron | date timestamp datetime
| money price amount currency | email mail | website site web | user customer client
| repo repository | env environment | mock stub fake | flaky intermittent | revert undo rollback
| store persist save | null none nil | list array | dict map dictionary | string text
| endpoint route | request call | image picture | js javascript | ts typescript | k8s kubernetes
"""
_BY_WORD = {word: group.split() for group in _GROUPS.split("|") for word in group.split()}


def synonyms(word: str) -> list[str]:
    """Return the other words of a word's group."""
    forms = [word, word[:-3] + "y" if word.endswith("ies") else word]
    for ending in ("s", "es", "ed", "d", "ing"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            forms += [word[: -len(ending)], word[: -len(ending)] + "e"]
    known = next((form for form in forms if form in _BY_WORD), None)
    return [other for other in _BY_WORD[known] if other != known] if known else []
