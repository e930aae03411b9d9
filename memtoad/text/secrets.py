"""Spotting keys, passwords and card numbers, which must not be committed with the diary.

A secret shows either by its issuer's prefix or by its place, as in `password = value`. No pattern
reads a stretch of text more than a bounded number of times, so the search is linear.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from memtoad.text.markdown import ALLOW_SECRET

_HEX = "[0-9a-fA-F]"
_UPPER = "[0-9A-Z]"
_ALNUM = "[0-9A-Za-z]"
_URL_SAFE = "[0-9A-Za-z_-]"
_DOTTED = "[0-9A-Za-z_.-]"
_BASE64 = "[0-9A-Za-z+/_-]"

_PRIVATE_KEY = r"-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY"
_SHORTEST_TOKEN = 16  # with its prefix; skipping shorter words spares nearly all of a diary
_LONGEST_BODY = 200  # that is looked at

# Places that hold nothing but a credential: a word that must be there, the kind, the pattern.
_PLACES = (
    ("://", "a password in a URL", r"://([^\s:/@]{0,100}):(?!\1@)(?P<value>[^\s/@]{3,200})@"),
    ("curl ", "a password for curl", r" (?:-u|--user) [\w.@-]{1,100}:(?P<value>[^\s`]{6,200})"),
)
_HEADER = r"(?i)(?:\bbearer|authorization: (?:basic|token)) ([\w.~+/-]{20,200})"
# An AWS secret key has no prefix, so only the words before it give it away.
_AWS_SECRET = r"(?i:aws[ _-]secret)[^\n]{0,60}?(?<![\w/+])([0-9A-Za-z/+]{40})(?![\w/+])"

# Visa, Mastercard, Discover and JCB have 16 digits in fours, and American Express has 15.
_CARD = (
    r"(?<![\w./#-])(?<!\d )(?:(?:4\d|5[1-5]|2[2-7]|6[045]|35)\d\d([ -]?)\d{4}\1\d{4}\1\d{4}"
    r"|3[47]\d\d([ -]?)\d{6}\2\d{5})(?!\w|[.-]\d)"
)
# The numbers that payment services publish for tests repeat themselves, but for these.
_TEST_CARD = r"(\d)\1{4}|(\d\d)\2{3}|^(?:378282246310005|371449635398431|4000056655665556)$"

_SETTING_WORDS = ("pass", "pwd", "secret", "token", "key")
_SETTING = (
    r"(?:(?P<password>(?i:password|passwd|passphrase|pwd)|(?<=_)PASS)"
    r"|(?i:secret|token|(?:api|access|secret|private|account)[ _-]?key(?:_base)?)"
    r"|(?<=_)KEY(?==\w{24}))"
    r"[\"'`*]{0,2}"  # the name may be quoted or bold
    r"(?P<joint>[ \t]{0,9}[:=](?:\*\*)?[ \t]{0,9}| is:? |(?<=--password) )"
    r"(?P<quote>[\"'`]?)(?P<value>[^\s\"'`,;]{6,200})"
)
_SHORTEST_KEY = 12
_SHORTEST_BARE_PASSPHRASE = 16  # a shorter word after `password =` is likely a variable
_SHORTEST_KEY_OF_LETTERS = 20
_WORD_LENGTH = 3  # on average; random text changes case or turns to digits sooner than this
_HUMP_DISTANCE = 5  # on average; in random letters a capital follows a small one sooner
_ABBREVIATION_LENGTH = 7  # `OAuth2` and `IPv6` change as often as random text

_DUMMY_TOKEN = r"(?i:x{6}|example|placeholder|redacted)|your[_-]|YOUR[_-]|0{16}"
_STAND_INS = (
    r"^[$<%{\[(]",  # a variable or a blank to fill in
    r"^[\w.:]+[(\[<]",  # a call, a lookup or a generic type
    r"^[/~.]|://",  # where the secret is kept
    r"\*\*\*|\.\.\.|…",
    r"^[A-Z_]+$",
    r"(?i:xxx|(?:your|example)[_-]|examplekey|redacted|placeholder|change[_-]?me)",
    r"(?i:^(?:pass(?:word)?|pwd|secret|token)$)",
)
# People make passwords of words, so only these forms count as talk about one.
_TALK_OF_PASSWORDS = (
    r"[A-Za-z_]\w*(?:\.[A-Za-z_]+)+",  # settings.password
    r"(?i:[a-z]+\d?(?:_[a-z]+\d?)+)|id_\w+",  # db_password
    r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+",  # DB_PASSWORD_2024
    r"[a-z_-]+(?:/[a-z_-]+\d{0,2})+",  # prod/db/password-v2
    r"[A-Za-z]+-\d{1,4}(?:-[A-Z]+)?|\d{1,4}[-+]?[a-z-]+",  # AES-256-GCM, 12-character
    r"[\w-]+-(?:[a-z]+ed|compatible|compliant|only|safe|specific|style)",  # bcrypt-hashed
    r"(?i:(?:base64|argon2|pbkdf2|1password)\S*|sha-?\d+)",
)


class TokenFormat(NamedTuple):
    """A prefix, and the random characters after it. Neither pattern may capture a group."""

    kind: str
    prefix: str
    alphabet: str
    shortest: int  # often below the issuer's length, because that changes and pastes get cut


FORMATS = (
    # Clouds and hosting
    TokenFormat("an AWS access key", "AKIA|ASIA|ABIA|ACCA|A3T[0-9A-Z]", _UPPER, 16),
    TokenFormat("an AWS Bedrock key", "ABSK|bedrock-api-key-", _BASE64, 28),
    TokenFormat("an Alibaba access key", "LTAI", _ALNUM, 16),
    TokenFormat("an Azure client secret", r"[\w~.]{3}\dQ~", "[0-9A-Za-z_~.-]", 31),
    TokenFormat("a Cloudflare key", r"v1\.0-[0-9a-f]{24}-|cf(?:k|ut|at)_", _ALNUM, 40),
    TokenFormat("a DigitalOcean token", "do[opr]_v1_", _ALNUM, 32),
    TokenFormat("a Fly.io token", "fo1_|fm1[ar]_|fm2_", _BASE64, 40),
    TokenFormat("a Google API key", "AIza", _URL_SAFE, 35),
    TokenFormat("a Google OAuth secret", r"GOCSPX-|ya29\.(?:c\.)?|1//0", _URL_SAFE, 24),
    TokenFormat("a Heroku key", "HRKU-", _URL_SAFE, 32),
    TokenFormat("a Netlify token", "nf[pcoub]_", _ALNUM, 32),
    TokenFormat("an OpenShift token", "sha256~", _URL_SAFE, 43),
    TokenFormat("a Render key", "rnd_", _ALNUM, 24),
    TokenFormat("a Scalingo token", "tk-us-", _URL_SAFE, 40),
    TokenFormat("a Tailscale key", "tskey-", _URL_SAFE, 20),
    TokenFormat("a Vercel token", "vc[piark]_", _ALNUM, 24),
    TokenFormat("a Yandex Cloud key", "AQVN", _URL_SAFE, 35),
    # Code, builds and packages
    TokenFormat("a GitHub token", "gh[pousr]_", _ALNUM, 30),
    TokenFormat("a GitHub token", "github_pat_", _URL_SAFE, 30),
    TokenFormat("a GitLab token", "gl(?:pat|rtr?|dt|ptt|cbt|ft|ffct|imt|wt)-", _URL_SAFE, 20),
    TokenFormat("a GitLab token", "gl(?:agent|oas|soat)-|GR1348941", _URL_SAFE, 20),
    TokenFormat("a GitLab session", "_gitlab_session=", _ALNUM, 32),
    TokenFormat("an Atlassian token", "AT[AC]TT|ATBB", _URL_SAFE, 28),
    TokenFormat("an Artifactory token", "AKCp|cmVmd", _ALNUM, 50),
    TokenFormat("a Buildkite token", "bk(?:ua|aa|ct)_", _ALNUM, 40),
    TokenFormat("a CircleCI token", "CCI(?:PAT|PRJ)_", _URL_SAFE, 40),
    TokenFormat("a Clojars token", "CLOJARS_", _ALNUM, 60),
    TokenFormat("a crates.io token", "cio(?=[0-9A-Za-z]{32}(?![0-9A-Za-z]))", _ALNUM, 32),
    TokenFormat("a Docker token", "dckr_[po]at_", _URL_SAFE, 24),
    TokenFormat("a Harness key", r"[ps]at\.[\w-]{22}\.", _DOTTED, 45),
    TokenFormat("an Infracost key", "ico-", _ALNUM, 32),
    TokenFormat("an npm token", "npm_", _ALNUM, 30),
    TokenFormat("a NuGet key", "oy2", _ALNUM, 43),
    TokenFormat("an Octopus Deploy key", "API-", _UPPER, 26),
    TokenFormat("a Pulumi token", "pul-", _HEX, 40),
    TokenFormat("a PyPI token", "pypi-Ag", _URL_SAFE, 30),
    TokenFormat("a RubyGems key", "rubygems_", _HEX, 48),
    TokenFormat("a SonarQube token", "sq[upa]_", _HEX, 40),
    TokenFormat("a Sourcegraph token", "sgp_(?:local_|[0-9a-f]{16}_)?", _HEX, 40),
    TokenFormat("a Terraform token", r"atlasv1\.", _URL_SAFE, 50),
    # Stores of secrets
    TokenFormat("a 1Password token", "ops_eyJ", _BASE64, 40),
    TokenFormat("a 1Password secret key", "A3-(?=[0-9A-Z]{6}-)", "[0-9A-Z-]", 36),
    TokenFormat("an age secret key", "AGE-SECRET-KEY-1", _UPPER, 50),
    TokenFormat("a Doppler token", r"dp\.(?:pt|st|ct|sa|scim|audit)\.", _DOTTED, 40),
    TokenFormat("a Vault token", r"hv[sbr]\.", _URL_SAFE, 24),
    # Models
    TokenFormat("an API key", "sk-", _URL_SAFE, 20),  # OpenAI, Anthropic and many others
    TokenFormat("a Groq key", "gsk_", _ALNUM, 40),
    TokenFormat("a Hugging Face token", "hf_|api_org_", _ALNUM, 30),
    TokenFormat("a LangSmith key", "lsv2_(?:pt|sk)_", _HEX, 32),
    TokenFormat("an NVIDIA key", "nvapi-", _URL_SAFE, 40),
    TokenFormat("a Perplexity key", "pplx-", _ALNUM, 40),
    TokenFormat("a Pinecone key", "pcsk_", _URL_SAFE, 40),
    TokenFormat("a Replicate token", "r8_", _ALNUM, 32),
    TokenFormat("an xAI key", "xai-", _ALNUM, 40),
    # Data and monitoring
    TokenFormat("an Airtable token", r"pat[0-9A-Za-z]{14}\.", _HEX, 64),
    TokenFormat("a Databricks token", "dapi", _HEX, 32),
    TokenFormat("a Dynatrace token", r"dt0[cs]\d\d\.", _DOTTED, 64),
    TokenFormat("a Grafana token", "glc_|glsa_|eyJrIjoi", _BASE64, 32),
    TokenFormat("a New Relic key", "NR(?:AK|AA|II|IQ|RA)-", _URL_SAFE, 25),
    TokenFormat("a PlanetScale token", "pscale_(?:tkn|pw|oauth)_", _DOTTED, 32),
    TokenFormat("a PostHog key", "phx_", _ALNUM, 40),
    TokenFormat("a Prefect key", "pn[ub]_", _ALNUM, 36),
    TokenFormat("a Sentry token", "sntry[sua]_", _BASE64, 40),
    TokenFormat("a Supabase key", "sbp_|sb_secret_", _URL_SAFE, 30),
    # Payments and shops
    TokenFormat("a Stripe key", "[sr]k_(?:live|test|prod)_|whsec_", _ALNUM, 16),
    TokenFormat("a Braintree token", r"access_token\$production\$\w{16}\$", _HEX, 32),
    TokenFormat("a Duffel token", "duffel_(?:live|test)_", _URL_SAFE, 40),
    TokenFormat("an EasyPost key", "EZ[AT]K", _ALNUM, 50),
    TokenFormat("a Flutterwave key", "FLWSECK(?:_TEST)?-", _ALNUM, 12),
    TokenFormat("a Shippo token", "shippo_(?:live|test)_", _HEX, 40),
    TokenFormat("a Shopify token", "shp(?:at|ca|pa|ss)_", _ALNUM, 32),
    TokenFormat("a Square token", "sq0(?:atp|csp)-", _URL_SAFE, 22),
    TokenFormat("a Square or Facebook token", "EAA[A-Z]", _URL_SAFE, 56),
    # Messages
    TokenFormat("a Slack token", r"(?:xox[abcdeoprs]|xapp)-(?=\d)", _URL_SAFE, 11),
    TokenFormat("a Slack webhook", r"hooks\.slack\.com/[a-z]{8,9}/", "[0-9A-Za-z/]", 26),
    TokenFormat("a Discord webhook", r"discord(?:app)?\.com/api/webhooks/\d+/", _URL_SAFE, 40),
    TokenFormat("a Teams webhook", r"webhook\.office\.com/webhookb2/", "[0-9A-Za-z@/-]", 80),
    TokenFormat("a Telegram bot token", r"(?:bot)?\d{8,10}:AA", _URL_SAFE, 32),
    TokenFormat("a Brevo key", "x(?:key|smtp)sib-", _HEX, 64),
    TokenFormat("a SendGrid key", r"SG\.[\w-]{20,40}\.", _URL_SAFE, 20),
    TokenFormat("a Twilio key", "SK", _HEX, 32),
    # Other services
    TokenFormat("an Adobe client secret", "p8e-", _URL_SAFE, 32),
    TokenFormat("a Contentful token", "CFPAT-", _URL_SAFE, 40),
    TokenFormat("a Figma token", "figd_", _URL_SAFE, 40),
    TokenFormat("a Frame.io token", "fio-u-", _URL_SAFE, 60),
    TokenFormat("a HubSpot token", r"pat-(?:na|eu)\d-", "[0-9a-f-]", 36),
    TokenFormat("an Intra 42 secret", "s-s4t2(?:ud|af)-", _HEX, 64),
    TokenFormat("a Linear key", "lin_(?:api|oauth)_", _ALNUM, 40),
    TokenFormat("a Mapbox token", r"sk\.eyJ", _DOTTED, 40),
    TokenFormat("a Notion token", "ntn_|secret_", _ALNUM, 43),
    TokenFormat("a Postman key", "PMAK-", _URL_SAFE, 50),
    TokenFormat("a ReadMe key", "rdme_", _ALNUM, 60),
    TokenFormat("a SettleMint token", "sm_[aps]at_", _ALNUM, 16),
    TokenFormat("a Typeform token", "tfp_", _URL_SAFE, 40),
    # Only a token's signature is secret. Its first two parts are JSON, so both start alike.
    TokenFormat("a JSON web token", r"(?<![_-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.", _URL_SAFE, 8),
)


def find_secret(text: str) -> str | None:
    """Return what kind of secret the text seems to hold, never the secret itself."""
    if "-----BEGIN" in text and re.search(_PRIVATE_KEY, text):
        return "a private key"
    if _has_card_number(text):
        return "a card number"
    return _prefixed_token(text) or _placed_secret(text)


def mark_secrets(text: str) -> str:
    """End each line that holds a secret with the marker that `check` honours."""
    return "\n".join(
        f"{line} {ALLOW_SECRET}" if find_secret(line) and ALLOW_SECRET not in line else line
        for line in text.split("\n")
    )


def _has_card_number(text: str) -> bool:
    numbers = (re.sub("[ -]", "", found[0]) for found in re.finditer(_CARD, text))
    return any(_passes_luhn(number) and not re.search(_TEST_CARD, number) for number in numbers)


def _passes_luhn(number: str) -> bool:
    """Check a card's last digit: every second one from the right counts double."""
    digits = [int(digit) for digit in reversed(number)]
    doubled = [sum(divmod(2 * digit, 10)) for digit in digits[1::2]]
    return (sum(digits[::2]) + sum(doubled)) % 10 == 0


def _prefixed_token(text: str) -> str | None:
    long_words = [word for word in text.split() if len(word) >= _SHORTEST_TOKEN]
    if not long_words:
        return None
    for found in _any_format().finditer(" ".join(long_words)):
        row = found.lastindex
        if row and not _is_dummy_token(found[row]):
            return FORMATS[row - 1].kind
    return None


@lru_cache(maxsize=1)
def _any_format() -> re.Pattern[str]:
    """Join the formats. The number of the group that holds the body tells which one matched."""
    patterns = [
        f"(?:{row.prefix})({row.alphabet}{{{row.shortest},{_LONGEST_BODY}}})" for row in FORMATS
    ]
    return re.compile(f"(?<![0-9A-Za-z])(?:{'|'.join(patterns)})")


def _is_dummy_token(body: str) -> bool:
    """Tell `ghp_xxxxxx…` and `sk-learn-compatible-estimators` from tokens."""
    if re.search(_DUMMY_TOKEN, body):
        return True
    words = re.split(r"[-_./]", body)
    is_word = r"[A-Z]?[a-z]{0,15}\d{0,4}|[A-Z]{1,15}\d{0,4}"
    return len(words) > 1 and all(re.fullmatch(is_word, word) for word in words)


def _placed_secret(text: str) -> str | None:
    lowered = text.lower()
    for hint, kind, pattern in _PLACES:
        if hint in lowered:
            values = [found["value"] for found in re.finditer(pattern, text)]
            if not all(map(_is_stand_in, values)):
                return kind
    if "aws" in lowered and any(map(_is_aws_secret, re.findall(_AWS_SECRET, text))):
        return "an AWS secret key"
    has_header = "bearer " in lowered or "authorization: " in lowered
    if has_header and any(map(_is_key, re.findall(_HEADER, text))):
        return "an authorization header"
    has_setting = any(word in lowered for word in _SETTING_WORDS)
    if has_setting and any(map(_sets_secret, re.finditer(_SETTING, text))):
        return "a password or token"
    return None


def _is_aws_secret(value: str) -> bool:
    """A commit's id is as long, but has no capitals. A path is made of words."""
    return not value.islower() and _is_jumbled(value) and not re.search(_DUMMY_TOKEN, value)


def _sets_secret(setting: re.Match[str]) -> bool:
    value = setting["value"].rstrip(".)*")
    if _is_stand_in(setting["value"]):
        return False
    if not setting["password"]:
        return _is_key(value)
    if re.fullmatch("|".join(_TALK_OF_PASSWORDS), value):
        return False
    if "=" in setting["joint"]:
        if setting["quote"]:
            return True
        if len(value) >= _SHORTEST_BARE_PASSPHRASE and not _is_camel_case(value):
            return True
    return _has_letters_and_digits(value) or _is_key(value)


def _is_stand_in(value: str) -> bool:
    return re.search("|".join(_STAND_INS), value.rstrip(".)")) is not None


def _is_key(value: str) -> bool:
    """Say whether a value looks as if a machine made it."""
    value = value.rstrip(".:?!")
    if len(value) < _SHORTEST_KEY or _is_stand_in(value) or _is_name(value):
        return False
    if _has_letters_and_digits(value):
        return True
    return len(value) >= _SHORTEST_KEY_OF_LETTERS and value.isascii() and _is_jumbled(value)


def _is_name(value: str) -> bool:
    """Recognise `color-blue-500`, `DEPLOY_KEY_2024`, `OAuth2-compatible` and `getS3Token`."""
    words = re.split(r"[-_./:=@#–—]+", value)
    if len(words) == 1:
        ends_in_number = re.search(r"\d\d$", value)  # as `SuperSecret123` does
        return _is_camel_case(value) and not ends_in_number
    has_one_case = value.islower() or value.isupper()
    return all(map(_is_word, words)) and (has_one_case or not _is_jumbled(value))


def _is_camel_case(value: str) -> bool:
    return re.search(r"[a-z\d][A-Z][a-z]", value) is not None and _is_word(value)


def _is_word(text: str) -> bool:
    """A word has at most one short number in it."""
    if not re.fullmatch(r"[^\W\d]*(?:\d{1,5}[^\W\d]*)?", text):
        return False
    return len(text) <= _ABBREVIATION_LENGTH or not _is_jumbled(text)


def _is_jumbled(text: str) -> bool:
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", text)
    humps = re.findall(r"[a-z][A-Z]", text)
    return len(pieces) * _WORD_LENGTH > len(text) or len(humps) * _HUMP_DISTANCE > len(text)


def _has_letters_and_digits(value: str) -> bool:
    return bool(re.search(r"[A-Za-z]", value) and re.search(r"\d", value))
