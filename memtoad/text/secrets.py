"""Spotting keys, tokens and passwords, which must not be committed with the diary."""

from __future__ import annotations

import re

from memtoad.text.markdown import ALLOW_SECRET

# Each pattern runs only on text that holds one of its cheap hints.
_SHAPES = {
    "a private key": (("-----begin",), r"-----BEGIN [A-Z ]*PRIVATE KEY"),
    "an AWS access key": (("akia", "asia"), r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b"),
    "a GitHub token": (
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"\b(?:gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{30})",
    ),
    "an API key": (
        ("sk-", "k_live_", "k_test_", "whsec_", "aiza", "glpat-", "npm_", "hf_", "pypi-", "sg."),
        r"(?<![\w-])(?:sk-(?:ant-api|ant-oat|proj-)[\w-]{20}|sk-(?=[\w-]{0,200}[A-Z])[\w-]{32}"
        r"|sk-[A-Za-z0-9]{20}|(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16}|AIza[\w-]{35}"
        r"|glpat-[\w-]{20}|(?:npm|hf)_[A-Za-z0-9]{30}|pypi-AgE[\w-]{30}|SG\.[\w-]{20,40}\.[\w-]{20})",
    ),
    "a Slack token": (
        ("xox", "hooks.slack.com"),
        r"\bxox[abeprs]-\d[\w-]{10}|hooks\.slack\.com/services/T\w+/B\w+/\w{20}",
    ),
    "a JSON web token": (("eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8}"),
    "a password in a URL": (("://",), r"://([^\s:/@]{0,100}):(?!\1@)(?P<value>[^\s/@]{3,200})@"),
    "a password for curl": (("curl ",), r" (?:-u|--user) [\w.@-]{1,100}:(?P<value>[^\s`]{6,200})"),
    "an authorization header": (
        ("bearer ", "authorization: "),
        r"(?i:\bbearer|authorization: (?:basic|token)) "
        r"(?P<value>(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{20,200})",
    ),
    "a password or token": (
        ("pass", "pwd", "secret", "token", "key"),
        r"(?:(?i:password|passwd|passphrase|pwd|secret|token|(?:api|access|secret|private|account)"
        r"[ _-]?key(?:_base)?)|(?<=_)PASS|(?<=_)KEY(?==\w{24}))[\"'`*]{0,2}"
        r"(?:[ \t]{0,9}[:=](?:\*\*)?[ \t]{0,9}| is:? |(?<=--password) )(?P<quote>[\"']|`?)"
        r"(?P<value>[^\s\"'`,;]{6,200})",
    ),
}
_PROSE = (
    r"[A-Za-z_]\w*(?:\.[A-Za-z_]+)+|[A-Za-z]+-\d{1,4}(?:-[A-Z]+)?|\d{1,4}-?[a-z-]+|[\w-]+-[a-z]+ed"
    r"|[a-z_-]+(?:/[a-z_-]+\d{0,2})+|id_\w+|(?i:base64\w*|argon2\w*|pbkdf2\S*|sha-?\d+)"
    r"|(?i:[a-z]+\d?(?:_[a-z]+\d?)+)"
)
_STAND_IN = re.compile(
    r"^[$<%{\[(]|^[\w.]+[(\[]|^[/~.]|://|\*\*\*|\.\.\.|…|^[A-Z_]+$|"
    r"(?i:xxx|your[_-]|redacted|placeholder|changeme|^(?:pass(?:word)?|pwd|secret|token)$)"
)


def find_secret(text: str) -> str | None:
    """Return what kind of secret the text seems to hold, never the secret itself."""
    lowered = text.lower()
    for kind, (hints, pattern) in _SHAPES.items():
        if any(hint in lowered for hint in hints) and any(
            map(_is_real, re.finditer(pattern, text))
        ):
            return kind
    return None


def _is_real(found: re.Match[str]) -> bool:
    parts = found.groupdict()
    if "value" not in parts:
        return True
    value = parts["value"].rstrip(".)")
    if _STAND_IN.search(value):
        return False
    if "quote" not in parts:
        return True
    # After `token:` or `password is` there is usually prose or a name, not a value.
    if re.fullmatch(_PROSE, value):
        return False
    assigned = "=" in found[0][: found.start("value") - found.start()]
    if assigned and found[0].lower().startswith("pass") and (parts["quote"] or len(value) > 15):
        return True
    if not re.search(r"[A-Za-z]", value):
        return False
    mixed = len(re.findall(r"[a-z][A-Z]", value)) * 5 > len(value) > 19
    long_enough = len(value) > 11 or found[0].lower().startswith(("pass", "pwd"))
    return mixed or (long_enough and bool(re.search(r"\d", value)))


def mark_secrets(text: str) -> str:
    """End each line that holds a secret with the marker that `check` honours."""
    return "\n".join(
        f"{line} {ALLOW_SECRET}" if find_secret(line) and ALLOW_SECRET not in line else line
        for line in text.split("\n")
    )
