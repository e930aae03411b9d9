"""Telling a line that defines a name from one that uses a library's, in any common language."""

from __future__ import annotations

import re

_LONGEST_LINE = 500  # a longer one is minified or generated
_NAME = "\0"  # stands for the name, so that one pattern serves for all
_COMMENT = r"\s*(?:#(?!\s*define\b)|//|/?\*|--\s|<!--|;)"
_ARGUMENT = rf"\s+{_NAME}=.*,\s*"  # a line of a long call, which may well be to a library
_KEYWORDS = (
    "def|class|fn|fun|func|function|struct|enum|trait|interface|type|const|let|var|val|mod|module"
    "|record|define|macro_rules!|table|view|column"
)
_NOT_A_TYPE = "return|await|new|throw|raise|yield|assert|if|else|with|from|import|use|using"
_DEFINITIONS = (
    rf"\b(?i:{_KEYWORDS})\s+(?:\([^()]*\)\s*)?{_NAME}",  # def a_b, func (s *S) aB
    rf"^[\s-]*(?:export\s+|self\.|this\.)?{_NAME}\??\s*(?::(?!:)|=(?!=))",  # A_B = 1, a_b: int
    rf"^\s*(?!(?:{_NOT_A_TYPE})\b)\w[\w<>\[\],.*&? ]*(?<=[\w>\]*]) \*?{_NAME}\s*[(=;:]",  # int aB(
    rf"^\s*{_NAME}\s*\(.*\)\s*(?::.*)?\{{",  # aB() {
    rf"[\"']{_NAME}[\"']|\benv\.{_NAME}",  # a key, an event or an environment variable
)


def defines(line: str, name: str) -> bool:
    """Say whether a line of code seems to make a name the project's own."""
    if len(line) > _LONGEST_LINE or re.match(_COMMENT, line):
        return False
    shape = "".join(_NAME if part == name else part for part in re.split(r"(\w+)", line))
    if re.fullmatch(_ARGUMENT, shape):
        return False
    return any(re.search(pattern, shape) for pattern in _DEFINITIONS)
