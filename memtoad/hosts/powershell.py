"""Rewriting a PowerShell command for `sh`, which is the language that the gate and guards read."""

from __future__ import annotations

import re
import shlex
import sys

# No such program exists, so the gate predicts nothing after it. Guards still see each command.
_UNSURE = "unpredictable-powershell; "
_TOKEN = r"""(?xs)
    (?P<space> [ \t]+ | `\n | <\#.*?(?:\#>|\Z) | 2>&1 )
  | (?P<comment> \#[^\n]* )
  | (?P<link> && | \|\| | [|;\n] )
  | \$[Ee][Nn][Vv]:(?P<variable> \w+ ) [ \t]* = [ \t]*
  | (?P<assignment> \$\w+ [ \t]* = )
  | (?P<word> @'\n.*?(?:\n'@|\Z) | @"\n.*?(?:\n"@|\Z)
      | (?: '[^']*' | "(?:`.|[^"`])*" | `[^\n] | [^\s'"`;|&(){}<>] )+ )
  | (?P<other> . )
"""
_PIECE = r"""(?s)'((?:[^']|'')*)'|"((?:`.|""|[^"`])*)"|([^'"]+)"""
_PROGRAMS = {"set-location": "cd", "sl": "cd", "chdir": "cd", "cd": "cd", "git": "git"}
_KEYWORDS = "if else elif for while until do done then fi case esac function select".split()


def from_native_shell(command: str) -> str:
    """Return for `sh` the command of a tool that runs PowerShell on Windows, and `sh` elsewhere."""
    return as_sh(command) if sys.platform == "win32" else command


def as_sh(command: str) -> str:
    """Return the same commands with the same words, with `/` between the names of a path."""
    script: list[str] = []
    is_plain = True
    at_start = True  # of a simple command
    for token in re.finditer(_TOKEN, command.replace("\r\n", "\n")):
        if token["word"]:
            text, is_literal = _read_word(token["word"])
            is_plain = is_plain and is_literal
            script.append(_program(text) if at_start else shlex.quote(text))
            script.append(" ")
            at_start = False
        elif token["variable"]:
            script.append(f"export {token['variable'].upper()}=")
            at_start = False
        elif token["assignment"]:  # its value may be a command
            is_plain = False
        elif token["comment"]:
            script.append(f"{token['comment']}\n")
            at_start = True
        elif token["link"] and not at_start:
            script.append(f"{token['link']} ")
            at_start = True
        elif token["other"]:
            if token["other"] != "&" or not at_start:  # `& git` merely calls it
                is_plain = False
            if not at_start:  # a block or a bracket may hold a command of its own
                script.append("; ")
            at_start = True
    translated = "".join(script).strip()
    return translated if is_plain else _UNSURE + translated


def _read_word(word: str) -> tuple[str, bool]:
    """Return a word's text, and whether PowerShell passes on just that."""
    if word.startswith(("@'\n", '@"\n')):  # a here-string
        return word[3:-3], word[1] == "'" or not re.search(r"[$`]", word)
    pieces = []
    is_literal = True
    for single, double, bare in re.findall(_PIECE, word):
        # These mark a variable, an escape, a list, a splat and the end of parsing.
        if re.search(r"[$`]", double) or re.search(r"[$`,]|^@|^--%", bare):
            is_literal = False
        pieces += [single.replace("''", "'"), double.replace('""', '"'), bare]
    return "".join(pieces).replace("\\", "/"), is_literal


def _program(name: str) -> str:
    """PowerShell finds a program in any letter case, with or without its ending."""
    name = re.sub(r"(?i)\.exe$", "", name)
    if name in _KEYWORDS:  # `sh` would wait for its own ending of the block
        return f"'{name}'"
    return shlex.quote(_PROGRAMS.get(name.lower(), name))
