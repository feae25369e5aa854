"""This module finds credentials by their shape alone: issued tokens, private keys, passwords in URLs."""

import re
from collections.abc import Iterator

from memo_tui.analysis.secrets.values import Span, is_stand_in, looks_random

_ANY = "[A-Za-z0-9_-]"
_ALNUM = "[A-Za-z0-9]"
_HEX = "[0-9a-fA-F]"

# Kind, prefix and body. These prefixes are no part of any word, so the body need not look random.
_DISTINCT = (
    ("GitHub token", "gh[pousr]_", _ALNUM + "{16,}"),
    ("GitHub token", "github_pat_", "[A-Za-z0-9_]{22,}"),
    ("GitLab token", "gl(?:pat|ptt|rt|dt|cbt|ft|oas|soat|agent|imt)-", _ANY + r"{16,}(?:\.[a-z0-9]{2,})*"),
    ("AWS access key", "(?:AKIA|ASIA|ABIA|ACCA)", r"[A-Z0-9]{16}\b"),
    ("Google API key", "AIza", _ANY + "{30,}"),
    ("Google token", r"(?:ya29\.|GOCSPX-)", "[A-Za-z0-9_.-]{19,}" + _ANY),
    ("Slack token", r"(?:xox[abeoprs]|xapp)-(?=\d)", "[A-Za-z0-9-]{13,}"),
    ("Stripe key", "(?:[sr]k_(?:live|test|prod)|whsec)_", _ALNUM + "{14,}"),
    ("Anthropic key", "sk-ant-", _ANY + "{20,}"),
    ("OpenAI key", "sk-", _ALNUM + "{32,}"),
    ("npm token", "npm_", _ALNUM + "{30,}"),
    ("PyPI token", "pypi-(?=AgE|[\\w-]{0,40}[A-Z])", _ANY + "{40,}"),
    ("Hugging Face token", "hf_", _ALNUM + "{30,}"),
    ("SendGrid key", r"SG\.", rf"{_ANY}{{16,}}+\.{_ANY}{{16,}}"),
    ("DigitalOcean token", "do[opr]_v1_", _ALNUM + "{32,}"),
    ("Shopify token", "shp(?:at|ca|pa|ss)_", _ALNUM + "{28,}"),
    ("Twilio key", "SK", _HEX + r"{32}\b"),
    ("Databricks token", "dapi", _HEX + r"{32}\b"),
    ("age key", "AGE-SECRET-KEY-1", "[A-Z0-9]{40,}"),
    ("Telegram bot token", r"\d{8,10}:(?=A)", _ANY + "{34,}"),
    ("Docker token", "dckr_[po]at_", _ANY + "{24,}"),
    ("JSON web token", "(?<![_-])eyJ", rf"{_ANY}{{8,}}+\.{_ANY}{{3,}}+\.{_ANY}{{8,}}"),
)
# A branch or a variable can begin like these.
_COMMON = (
    ("OpenAI key", "sk-(?:proj|svcacct|admin)-"),
    ("Vault token", r"hv[sbr]\."),
    ("Atlassian token", "AT(?:ATT|CTT|BB)"),
    ("Tailscale key", "tskey-"),
    ("API key", "(?:sk-or-v1|sk|xai|pplx|key|PMAK|NRAK|pul|sq0atp|sq0csp|nvapi|tvly)-"),
    (
        "API key",
        "(?:gsk|r8|lin_api|ntn|secret|sbp|sb_secret|glsa|glc|sntry[su]|nfp|rubygems|figd|fo1|fm2|sk)_",
    ),
    ("API key", r"(?:dp\.(?:pt|st|sa)\.|pscale_(?:tkn|pw)_|1//0)"),
)
_RULES = (*_DISTINCT, *((kind, prefix, _ANY + "{20,}+=*") for kind, prefix in _COMMON))
_TOKEN = re.compile(
    "(?<![A-Za-z0-9])(?<![A-Za-z0-9][_-])(?:"
    + "|".join(f"{prefix}({body})" for _, prefix, body in _RULES)
    + ")"
)
_WEBHOOK = re.compile(
    r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks)/([\w/-]{24,})"
)
_URL_PASSWORD = re.compile(r"://([^\s:/@]{0,100}):([^\s/]{3,200})@(?=[\w\[])")
_URL_SIGNATURE = re.compile(r"[?&](?:sig|signature|X-Amz-Signature|X-Goog-Signature)=([\w%+/=-]{20,})")
_KEY_HEADER = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_PRIVATE_KEY = re.compile(
    _KEY_HEADER
    + r"(?:\s|\\[nr]|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100})*+"
    + r"[A-Za-z0-9+/=]{16,}+(?:(?:[\s>]|\\[nr])++[A-Za-z0-9+/=]{16,}+)*+"
    + r"(?:(?:[\sA-Za-z0-9+/=>]|\\[nr]){0,60}-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----)?"
)
# One line of a key's body, as a diff or a list shows it away from its header.
_KEY_LINE = re.compile(r"\A[-+ \t]{0,9}?([A-Za-z0-9+/]{64}|[A-Za-z0-9+/]{70})\s{0,2}\Z")


def issued_tokens(text: str) -> Iterator[Span]:
    for match in _TOKEN.finditer(text):
        rule = (match.lastindex or 1) - 1
        body = match[rule + 1]
        if not is_stand_in(body) and (rule < len(_DISTINCT) or looks_random(body)):
            yield *match.span(), _RULES[rule][0]
    if "/" in text:
        yield from _in_urls(text)
    if "PRIVATE KEY" in text:
        for match in _PRIVATE_KEY.finditer(text):
            yield *match.span(), "private key"
    elif (line := _KEY_LINE.match(text)) and looks_random(line[1]) and not line[1].islower():
        yield *line.span(1), "private key"


def _in_urls(text: str) -> Iterator[Span]:
    for match in _URL_PASSWORD.finditer(text):
        user, password = match.groups()
        if password != user and not is_stand_in(password):
            yield *match.span(2), "password in a URL"
    for kind, pattern in (("webhook address", _WEBHOOK), ("signed address", _URL_SIGNATURE)):
        for match in pattern.finditer(text):
            if not is_stand_in(match[1]):
                yield *match.span(1), kind
