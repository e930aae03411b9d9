"""What a script is made of."""

from __future__ import annotations

from typing import Literal, NamedTuple, Union

Link = Literal[";", "&", "&&", "||"]  # a new line counts as `;`


class Part(NamedTuple):
    """A piece of a word. Arithmetic, arrays and `${name:-default}` are `opaque`."""

    kind: Literal["text", "variable", "command", "opaque"]
    text: str  # the text itself, the variable's name, or the command's source
    quoted: bool
    script: Script | None = None  # the command's tree


Word = list[Part]


class Redirections:
    """It is filled in bit by bit, because a here-document comes after its command's line."""

    def __init__(self) -> None:
        self.outputs: list[Word] = []  # the files that are written
        self.reads_file = False  # if that file is missing, the command does not run
        self.stdin = ""
        self.stdin_expands = False  # the shell would replace `$` and backticks in it


class Command(NamedTuple):
    """A program with its arguments, and any assignments before it."""

    words: list[Word]
    redirections: Redirections


class Step(NamedTuple):
    """One member of a script, with the operator before it."""

    link: Link
    node: Node


class Script(NamedTuple):
    """Commands in a row: a whole text, `{ ... }`, or the body of a construct."""

    steps: list[Step]


class Subshell(NamedTuple):
    """`( body )`."""

    body: Node


class Pipeline(NamedTuple):
    """`a | b`."""

    stages: list[Node]


class Not(NamedTuple):
    """`! body`."""

    body: Node


class If(NamedTuple):
    """An `elif` is another `If` in `otherwise`. Without `else`, that is an empty script."""

    condition: Node
    then: Node
    otherwise: Node


class Undecided(NamedTuple):
    """A loop, `case`, `[[` or `((`: any of the bodies may run, and any status result."""

    bodies: list[Node]


class Function(NamedTuple):
    """A definition, which runs nothing yet."""

    name: str
    body: Node


class Redirected(NamedTuple):
    """A construct with redirections after it."""

    body: Node
    redirections: Redirections


Node = Union[Command, Script, Subshell, Pipeline, Not, If, Undecided, Function, Redirected]


def literal(word: Word) -> str:
    """Return a word's text without its quotes, and with nothing expanded."""
    return "".join(part.text for part in word)


def children(node: Node) -> list[Node]:
    """Return the nodes directly within a node. Substitutions belong to words, and are not here."""
    if isinstance(node, Command):
        return []
    if isinstance(node, Script):
        return [step.node for step in node.steps]
    if isinstance(node, Pipeline):
        return node.stages
    if isinstance(node, If):
        return [node.condition, node.then, node.otherwise]
    if isinstance(node, Undecided):
        return node.bodies
    return [node.body]
