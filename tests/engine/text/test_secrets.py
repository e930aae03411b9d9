import random
import re
import string

import pytest

from memtoad.text.secrets import FORMATS, find_secret


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "a1B2" * 9,
        "the AWS secret for staging, " + "q7Zk/2Lm9+" * 4,
        "aws secret " + "q7Zk32Lm9P" * 4,
        "4539 1488 " + "0343 6467",
        "45391488" + "03436467 12/29",
        "3714-496353-" + "12309",
        "sk-ant-api03-" + "x1Y" * 10,
        "-----BEGIN RSA " + "PRIVATE KEY-----",
        "postgres://app:" + "s3cretpw@db/shop",
        "client_secret = " + "8kwpoaTz_mQx3LLv-aB_JXtpQ",
        "DB_PASSWORD=" + "hunter2",
        "the password is " + "Tr0ub4dor&3",
        'password = "' + 'correcthorse"',
        "**Password:** " + "Xk9mP2vLq8Rt",
        "DB_PASS=" + "Xk9mP2vLq8Rt",
        "the password is: " + "Xk9mP2vLq8Rt",
        "ENCRYPTION_KEY=" + "0a1b" * 8,
        "SECRET_KEY = 'django-" + "x(9f!k2m)q7z'",
        "mysql --password " + "Xk9mP2vLq8Rt",
        "curl -u admin:" + "Xk9mP2vLq8Rt",
        "Authorization: Bearer " + "abc123def456ghi789jkl012",
    ],
)
def test_secrets_are_recognised(text):
    assert find_secret(f"See {text} for this.")


@pytest.mark.parametrize(
    "text",
    [
        "The password is AES-256-GCM encrypted; the secret is prod/db/password-v2 in the vault.",
        "postgres://postgres:postgres@localhost/test, and the private key is id_ed25519_deploy",
        "The token is OAuth2-compatible.",
        "The aws secret moved in " + "9f3a7c1e5b" * 4,
        "aws secret wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCYEXAMPLEKEY",
        "Pay with 4242 4242 4242 4242, 4111111111111111, 5555555555554444 or 378282246310005.",
        "Order 4539148803436468 took 0.4539148803436467 seconds, at 1767225600000000.",
        "The design token is color-blue-500 for links.",
        "The CI secret is DEPLOY_KEY_2024 in the repository settings.",
        "token: OAuth2AccessToken, and secret: k8s-registry-v2",
        "We write sk-learn-compatible-estimators-only.",
        "ghp_" + "x" * 36,
        "The token is refreshed hourly, and the password: required.",
        "password = os.environ['DB_PASSWORD'] and api_key=$API_KEY and token: <your-token>",
        "postgres://user:password@localhost and https://example.com:8080/a@b",
        "The secret is base64-encoded; the password is bcrypt-hashed, the token is sha256-signed.",
        "task-runner-configuration-for-all-the-nightly-jobs uses token=settings.token",
    ],
)
def test_talk_of_secrets_is_not_one(text):
    assert find_secret(text) is None


@pytest.mark.parametrize(
    "prefix",
    "dop_v1_ shpat_ hvs. GOCSPX- glrt- xapp-1- sk-proj- dckr_pat_ gsk_ sntrys_ lin_api_".split(),
)
def test_a_token_is_known_by_its_prefix(prefix):
    chance = random.Random(prefix)
    for _ in range(50):
        body = "".join(chance.choices(string.ascii_letters + string.digits, k=64))
        assert find_secret(f"Use `{prefix}{body}` here.")


def test_no_format_captures_a_group():
    assert [row for row in FORMATS if re.compile(row.prefix + row.alphabet).groups] == []
