"""Made-up credentials, built at run time so that the repository holds nothing that looks like one."""

import base64
import json
import random
import string

ALNUM = string.ascii_letters + string.digits
URL_SAFE = ALNUM + "-_"
HEX = "0123456789abcdef"
WORDS = ["Summer", "tiger", "Harbor", "maple", "Rocket", "violet", "hunter", "Orbit"]
AROUND = ["{}", "Use {} for the deploy job", "CI reads `{}`.", "export VALUE={}", 'It is "{}", says Ana']
PASSWORD_IN = [
    "Password for staging: {}",
    "The admin password is {}",
    "the wifi password at the office is {} (second floor)",
    "DB_PASSWORD={}",
    '"password": "{}"',
    "Log in as admin with password {}",
    "db password = '{}'",
    "**Password:** `{}`",
    "Changed the Grafana password to {}.",
    "Staging login: admin / {}",
    "passphrase for the deploy key is {}",
    "user: deploy, pass: {}",
    "postgres://app:{}@db.internal:5432/tides",
    "Clone from https://ci:{}@git.example.org/tools.git",
    "redis://:{}@cache:6379/0",
    "Server=db;User Id=sa;Password={};Encrypt=true",
    "mysql -u root -p{} tides",
    "My password's {}",
    "{} is the root password",
    "Use {} as the password for the VPN",
]
KEY_IN = [
    "api_key={}",
    "The Datadog API key is {}",
    "Authorization: Bearer {}",
    "client_secret: {}",
    "X-Api-Key: {}",
    "Token for the metrics service: {}",
    "https://maps.example.org/v1?access_token={}&zoom=3",
    "Webhook signing secret {}",
    "Mailgun key: {}",
]


def github_token(seed=0):
    return "ghp_" + "".join(random.Random(seed).choices(ALNUM, k=36))


def with_check_digit(digits):
    total = sum(sum(divmod(int(d) * (2 - at % 2), 10)) for at, d in enumerate(reversed(digits)))
    return digits + str(-total % 10)


def made_up(seed=1):
    """One of each kind, as (kind, the secret, a text that holds it)."""
    chance = random.Random(seed)

    def some(count, symbols=ALNUM):
        return "".join(chance.choices(symbols, k=count))

    def encoded(value):
        return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")

    def password():
        word, other = chance.sample(WORDS, 2)
        return chance.choice(
            [
                f"{word}{chance.randint(10, 2030)}!",
                f"{word}-{some(3)}7-{other}",
                f"{some(11)}4",
                f"{word}#{other}9",
            ]
        )

    def private_key(kind):
        body = base64.b64encode(chance.randbytes(200)).decode()
        lines = "\n".join(body[at : at + 64] for at in range(0, len(body), 64))
        return lines[:64], f"-----BEGIN {kind}PRIVATE KEY-----\n{lines}\n-----END {kind}PRIVATE KEY-----"

    tokens = {
        "GitHub": chance.choice(["ghp_", "gho_", "ghs_"]) + some(36),
        "GitHub fine-grained": f"github_pat_{some(22)}_{some(59)}",
        "GitLab": "glpat-" + some(20, URL_SAFE),
        "AWS": "AKIA" + some(16, string.ascii_uppercase + "234567"),
        "Google": "AIza" + some(35, URL_SAFE),
        "Google OAuth": "ya29." + some(80, URL_SAFE),
        "Slack": f"xoxb-{some(12, string.digits)}-{some(12, string.digits)}-{some(24)}",
        "Slack webhook": f"https://hooks.slack.com/services/T{some(8).upper()}/B{some(8).upper()}/{some(24)}",
        "Stripe": "sk_live_" + some(24),
        "OpenAI": chance.choice(["sk-" + some(48), "sk-proj-" + some(80, URL_SAFE)]),
        "Anthropic": "sk-ant-api03-" + some(93, URL_SAFE),
        "npm": "npm_" + some(36),
        "PyPI": "pypi-" + some(90, URL_SAFE),
        "Hugging Face": "hf_" + some(34, string.ascii_letters),
        "SendGrid": f"SG.{some(22, URL_SAFE)}.{some(43, URL_SAFE)}",
        "DigitalOcean": "dop_v1_" + some(64, HEX),
        "Docker": "dckr_pat_" + some(27, URL_SAFE),
        "Vault": "hvs." + some(90, URL_SAFE),
        "JWT": f"{encoded({'alg': 'HS256'})}.{encoded({'sub': some(6)})}.{some(43, URL_SAFE)}",
    }
    for kind, token in tokens.items():
        yield kind, token[-16:], chance.choice(AROUND).format(token)
    for kind in ("", "RSA ", "OPENSSH ", "EC "):
        yield "private key", *private_key(kind)
    for kind, templates, make in (
        ("password", PASSWORD_IN, password),
        ("key", KEY_IN, lambda: some(32, chance.choice([HEX, ALNUM, URL_SAFE]))),
        ("AWS secret", ["aws_secret_access_key = {}", "AWS secret: {}"], lambda: some(40, ALNUM + "/+")),
        (
            "Azure",
            ["AccountName=tides;AccountKey={};EndpointSuffix=x"],
            lambda: some(86, ALNUM + "/+") + "==",
        ),
    ):
        for template in templates:
            secret = make()
            yield kind, secret, template.replace("{}", secret)
