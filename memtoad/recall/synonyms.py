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
_ENDINGS = ("s", "es", "ed", "d", "ing")
_SHORTEST_STEM = 3  # or `cis` would be a form of `ci`


def synonyms(word: str) -> list[str]:
    """Return the other words of a word's group."""
    for form in _base_forms(word):
        if form in _GROUP_OF:
            return [other for other in _GROUP_OF[form] if other != form]
    return []


def _base_forms(word: str) -> list[str]:
    """Return a word and what it may be an inflection of."""
    forms = [word]
    if word.endswith("ies"):
        forms.append(word.removesuffix("ies") + "y")
    for ending in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem) >= _SHORTEST_STEM:
            forms += [stem, stem + "e"]
    return forms


def _groups_by_word() -> dict[str, list[str]]:
    found = {}
    for group in _GROUPS.split("|"):
        members = group.split()
        for word in members:
            found[word] = members
    return found


_GROUP_OF = _groups_by_word()
