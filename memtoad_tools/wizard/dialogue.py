"""Asking the template's questions on a terminal."""

import questionary

from memtoad.hosts import table
from memtoad.text.printing import printable
from memtoad_tools.wizard.questions import AGENTS, MODE, MORE, Answers, Question, as_list
from memtoad_tools.wizard.survey import Survey

_OTHER = "\0"  # no folder has this name


def ask(questions: list[Question], defaults: Answers, found: Survey) -> Answers:
    """Return the answers. Ctrl-C raises KeyboardInterrupt."""
    answers: Answers = {}
    for question in questions:
        is_suggested = question.name == AGENTS and found.agents != [table.DEFAULT]
        if question.advanced and not is_suggested and not answers.get(MORE, defaults.get(MORE)):
            continue
        if question.private_only and answers.get(MODE, defaults[MODE]) != "private":
            continue
        if question.name == MODE:
            questionary.print(printable(found.reason))
        if question.name == MORE and found.components:
            questionary.print(printable(f"Components found: {', '.join(found.components)}"))
        offered = found.components if question.name == "components" else []
        answers[question.name] = _answer(question, defaults[question.name], offered)
    return answers


def wants_import(kind: str, paths: list[str]) -> bool:
    """Ask whether to import a store. The install is done by then, so Ctrl-C only means no."""
    question = printable(f"Import the {kind} memory in {', '.join(paths)} into the diary?")
    return bool(questionary.confirm(question, default=False, auto_enter=False).ask())


def _answer(question: Question, default: object, offered: list[str]) -> object:
    if question.name == AGENTS:
        return _agents(as_list(default))
    if question.choices:
        choices = [questionary.Choice(label, value) for label, value in question.choices.items()]
        return questionary.select(question.help, choices, str(default)).unsafe_ask()
    if question.type == "bool":
        return questionary.confirm(question.help, bool(default), auto_enter=False).unsafe_ask()
    if offered:
        return _folders(question, as_list(default), offered)
    text = ", ".join(as_list(default)) if question.type == "yaml" else str(default)
    return question.parse(_typed(question, question.help, text))


def _agents(current: list[str]) -> list[str]:
    choices = [
        questionary.Choice(host.title, host.name, checked=host.name in current)
        for host in table.every()
    ]
    prompt = questionary.checkbox(
        "Which agents work here?", choices, validate=lambda picked: bool(picked) or "Choose one."
    )
    return list(prompt.unsafe_ask())


def _folders(question: Question, current: list[str], offered: list[str]) -> list[str]:
    names = dict.fromkeys([*current, *offered])
    choices = [questionary.Choice(printable(name), name, checked=name in current) for name in names]
    choices.append(questionary.Choice("other folders…", _OTHER))
    picked = questionary.checkbox(question.help, choices).unsafe_ask()
    folders = [name for name in picked if name != _OTHER]
    if _OTHER in picked:
        folders += as_list(_typed(question, "Other folders, separated by commas", ""))
    return folders


def _typed(question: Question, prompt: str, default: str) -> str:
    def problem(text: str) -> bool | str:
        try:
            question.parse(text)
        except ValueError as error:
            return f"Please {error}."
        return True

    return str(questionary.text(prompt, printable(default), validate=problem).unsafe_ask())
