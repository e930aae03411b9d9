"""The keys and tokens that their issuers mark with a prefix."""

from __future__ import annotations

from typing import NamedTuple

_HEX = "[0-9a-fA-F]"
_UPPER = "[0-9A-Z]"
_ALNUM = "[0-9A-Za-z]"
_URL_SAFE = "[0-9A-Za-z_-]"
_DOTTED = "[0-9A-Za-z_.-]"
_BASE64 = "[0-9A-Za-z+/_-]"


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
