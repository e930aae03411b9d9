import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.shell import tree
from memtoad.shell.parser import ParseError, parse

TOKENS = [
    *"git commit a ; && | ( ) ' \" ` $( ${ $(( \\ <<E E > # esac = $'".split(),
    *(" ", "\n", "{ ", " }", "if ", "then ", "fi", "for ", "do ", "done", "case ", "in "),
]


def first(text):
    return parse(text).steps[0].node


def commands(node):
    if isinstance(node, tree.Command):
        return [" ".join(map(tree.literal, node.words))]
    found = []
    for child in tree.children(node):
        found += commands(child)
    return found


@pytest.mark.parametrize(
    "text",
    [
        "a && b || c # d",
        "a | (b) |& { c; } > out",
        "if a; then b; elif ! c; then (( 1 )); fi",
        "while a; do b; done\nfor x in 1 2; do c; done",
        "case x in (x|y) a;; *) b; c;; esac",
        "f() { a; }; function g { b; }; c",
        "a <<E; b\nd\nE\nc 2>&1",
    ],
)
def test_the_commands_of_each_construct_are_found(text):
    assert commands(parse(text)) == ["a", "b", "c"]


@pytest.mark.parametrize("text", ["a <<E\nx\nE", "a <<-'E'\nx\n\tE\n", "a <<E\nx\n", "a <<< x"])
def test_a_here_document_is_its_commands_input(text):
    assert first(text).redirections.stdin.strip() == "x"


def test_only_written_files_are_outputs():
    outputs = first("a <in >one 2>>two 2>&1").redirections.outputs
    assert [tree.literal(word) for word in outputs] == ["one", "two"]


def test_a_word_is_split_into_its_parts():
    [word] = first('a"$b"$(c)${d:-e}').words
    assert [part.kind for part in word] == ["text", "variable", "command", "opaque"]


@pytest.mark.parametrize("text", ["a &&", "a '", 'a "', "(a", "a)", "a >", "if a; fi", "( " * 5000])
def test_a_broken_script_is_refused(text):
    with pytest.raises(ParseError):
        parse(text)


@given(st.lists(st.sampled_from(TOKENS), max_size=25).map("".join))
def test_any_text_gives_a_tree_or_a_parse_error(text):
    try:
        assert isinstance(parse(text), tree.Script)
    except ParseError:
        assert text.strip()


@given(st.lists(st.text(st.characters(exclude_characters="\0"), max_size=8), max_size=5))
def test_quoted_words_parse_back(words):
    command = first(shlex.join(["echo", *words]))
    assert [tree.literal(word) for word in command.words] == ["echo", *words]
