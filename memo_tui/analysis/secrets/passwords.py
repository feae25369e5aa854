"""This module finds secrets that only the words around them give away: `DB_PASSWORD=…`, "the staging password
is …".
"""

import re
from collections.abc import Iterator

from memo_tui.analysis.secrets.values import Span, is_stand_in, looks_random

_LABEL = re.compile(
    r"""(?:(?P<password>pass(?:word|wd|phrase|code|wort)
            |(?<![a-z])(?:pwd?|pass(?=["']?[:=]\s?\S|\ =))|密码|パスワード)
        |(?P<login>(?<![a-z])(?:credentials?|creds|login))
        |(?P<token>token|(?<![a-z])bearer|authorization:\ basic|(?<![a-z])auth(?=["']?\s?[:=]))
        |(?P<secret>secret(?:[ _-]?access)?(?:[ _-]?key(?:_base)?)?)
        |(?P<key>(?:api|access|account|private|signing|encryption|licen[cs]e|master|app|admin|auth|service
            |subscription|client|shared|ssh|deploy|recovery)[ _-]?key)
        |(?P<bare_key>(?<![a-z])key)
        )(?![a-z])""",
    re.IGNORECASE | re.VERBOSE,
)
_KINDS = {"login": "password", "key": "API key", "bare_key": "API key"}
_JOIN = r"""(?:["'*`]{0,2}[ \t]{0,9}(?:=>|:=|[:=：]|->|→|是|为|は)[*]{0,2}
    |(?:['’]s|[ ](?:is|was|to|are|ist|[-–—]))(?:[ ](?:now|still|just|set[ ]to))?:?[ ])"""
# A bare value ends at a space, or where the next field of a URL or a connection string starts.
_VALUE = r"""[ \t]{0,9}(?:"(?P<double>[^"\n]{4,200})"|'(?P<single>[^'\n]{4,200})'|`(?P<code>[^`\n]{4,200})`
    |(?P<bare>(?:[!-%'-:<-~¡-ɏ•…]|[;&](?![A-Za-z_ ]{2,30}=)){4,}+))"""
_QUALIFIER = r"""(?:[ ](?:for|of|on|to|in|at|(?:was[ ]|has[ ]been[ ])?(?:changed|reset|set|rotated)
    |\([^()\n]{1,40}\))
    (?:[ ][^\s:=]{1,60}+){0,5}?)"""
_STATED = re.compile(f"(?P<qualifier>{_QUALIFIER})??(?P<join>{_JOIN}){_VALUE}", re.IGNORECASE | re.VERBOSE)
_ADJACENT = re.compile(f"[ ]{_VALUE}", re.VERBOSE)
_USER_AND_PASSWORD = re.compile(
    r"[^\n:=]{0,40}?(?::| is| are) [\w.@-]{2,60}(?P<join> ?[/:] ?)(?P<bare>[!-~]{6,200})"
)
_VALUE_FIRST = re.compile(
    r"(?<!\S)[`\"']?([!#-&(-_a-~]{8,80})[`\"']? (?:is|as) (?:the|my|our) (?:[\w-]{1,20} ){0,2}\Z"
)
_CODE = re.compile(
    r"""\b(?:(?P<pin>PIN|[Pp]in(?=[ ]code|[ ]number|:|[ ]is)|CV[VC]2?|cv[vc])
        |(?i:(?:door|alarm|gate|safe|recovery|backup|security|unlock)[ ]code))
    (?:[ ](?:code|number))?(?:[ ](?:for|of|on|to)(?:[ ][A-Za-z']{1,20}){1,4}?)?(?:[ ]is|:|[ ]?=)?[ ]
    (?P<digits>\d{3,8}(?:-\d{3,8}){0,3})(?![\w-]|\.\d)""",
    re.VERBOSE,
)
_RECOVERY_PHRASE = re.compile(
    r"(?i:(?:seed|recovery|mnemonic) phrase)(?: is:?|:) [\"']?((?:[a-z]{3,8} ){11,23}[a-z]{3,8})\b"
)

# Things that follow "password is" or "token:" and are no secret.
_TERM = re.compile(
    r"""(?:argon2|bcrypt|scrypt|pbkdf2|sha-?\d|md5|aes-?\d|rsa-?\d|base-?(?:32|64)|utf-?8|oauth-?2|[hre]s\d{3}\b|ed25519
        |1password|2fa|auth0|k8s|s3\b|ec2|x\.?509|fido2|log4j)[a-z0-9-]{0,14}\Z
    |v?\d+(?:\.\d+)+\S*\Z | \d{4}-\d\d(?:-\d\d\S*)?\Z
    |\d+(?:-\d+)?\+?-?(?:char|digit|bit|byte|day|hour|min|word|month)\w*\Z
    |[\w.+-]{3,}@[a-z][a-z0-9.-]+\.(?:com|org|net|io|dev)\Z
    |[\w.+-]+@[a-z-]+(?:\.[a-z]+)+\Z | (?:/?[a-z0-9_.-]+)?(?:/[a-z0-9_.{}-]+)+/?\Z | \#\d+\Z
    |[\w./-]+\.(?:md|txt|json|ya?ml|toml|env|py|ts|js|go|rs|pem|key|kdbx|gpg|com|org|net|io|dev|internal)(?::\d+)?\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_ENGLISH_END = re.compile(r"(?:ed|ing|ly|ions?|ive|ble|al|[ae]nt|ory|ous|ic|ure|less)\Z")
_LONGEST_REREAD = 40  # a longer value is not searched for more labels, which keeps the time linear
_TICKET = re.compile(r"[A-Z]{2,6}-\d{1,5}\Z")
_WORDS = re.compile(r"[A-Za-z]+(?:[-_./'][A-Za-z]+)*\Z")
_NOT_A_VALUE = re.compile(
    r"(?:true|false|none|null|nil|required|optional|string|str|empty|unset|hidden|prompt|postgres|test|admin|root)\Z",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"(?:\w{3,}ed|same|ditto|number|boolean|varchar|manager|policy|elsewhere|blank|unknown|default|random|varies|todo|vault|keychain|keyring|keepass\w*|bitwarden"
    r"|lastpass)\Z",
    re.IGNORECASE,
)
NOT_SECRET_KEY = re.compile(
    r"(?:cache|primary|foreign|sort|partition|idempotency|public|publishable|site|gpg|pgp|host|object|s3|redis|"
    r"dedup\w*|routing|project|issue|page|pagination|next|continuation|csrf|design|cursor)[ _-]?\Z",
    re.IGNORECASE,
)
# Base64 has slashes too, but no drive, no dot and no well-known first folder.
_PATH = re.compile(
    r"""[A-Za-z]:[/\\]\w | (?:\$\w+|%\w+%|~|\.\.?)[/\\]
    |/(?:home|Users|etc|run|var|opt|srv|mnt|root|tmp|usr)/
    |[\w./\\ -]*[/\\](?:\.[a-z][\w./\\-]*|[\w.-]+\.[a-z][a-z0-9]{1,5})\Z""",
    re.VERBOSE,
)
_PUBLIC = re.compile(r"(?:pk_(?:live|test)_|SHA256:|sha\d+[:-]|ssh-|AAAA[BCE]|age1|0x[0-9a-fA-F]{40}\Z)")


def labelled_secrets(text: str) -> Iterator[Span]:
    at = 0
    while label := _LABEL.search(text, at):
        at, kind = label.end(), label.lastgroup or ""
        for start, end, is_secret in _values(label, text):
            if is_secret or end - start > _LONGEST_REREAD:
                at = max(at, end)
            if is_secret:
                yield start, end, _KINDS.get(kind, kind)
                break
    for match in _CODE.finditer(text):
        yield *match.span("digits"), "PIN" if match["pin"] else "access code"
    for match in _RECOVERY_PHRASE.finditer(text):
        if not {"the", "and", "with"} & set(match[1].split()):
            yield *match.span(1), "recovery phrase"


def _values(label: re.Match[str], text: str) -> Iterator[tuple[int, int, bool]]:
    """Yield the span of each value that a label may introduce, and whether it is a secret."""
    kind, lead = label.lastgroup, text[max(0, label.start() - 16) : label.start()]
    if lead.endswith("1") if kind == "password" else NOT_SECRET_KEY.search(lead):
        return  # the product 1Password, or a cache key
    for pattern in (_USER_AND_PASSWORD,) if kind == "login" else (_STATED, _ADJACENT):
        if match := pattern.match(text, label.end()):
            start, end = _value_span(match)
            value = text[start : min(end, start + 200)]
            if is_harmless(value):
                yield start, end, False
            elif kind in ("password", "login"):
                is_verb = label[0].lower() == "pass" and not is_mixed(value)  # "CI must pass: lint+test"
                yield start, end, not is_verb and _is_password(value, match)
            else:
                yield start, end, _is_key(value, match, vague=kind == "bare_key")
    if kind == "password" and (
        before := _VALUE_FIRST.search(text, max(0, label.start() - 140), label.start())
    ):
        value = before[1]
        yield (
            *before.span(1),
            is_mixed(value) and not ((value.islower() and value.isalnum()) or is_harmless(value)),
        )


def is_harmless(value: str) -> bool:
    is_term = _TERM.match(value) and not _is_generated(value)
    return bool(
        is_term
        or is_stand_in(value)
        or _PATH.match(value[:200])
        or _PUBLIC.match(value)
        or _TICKET.match(value)
    )


def may_be_chosen(word: str) -> bool:
    """Whether a plain word may be someone's password, as opposed to a remark about one."""
    return not (is_harmless(word) or _NOT_A_VALUE.match(word) or _REMARK.match(word))


def is_noun_like(word: str) -> bool:
    """Whether a word is long enough for a password, and does not end as those do that describe one."""
    is_word = len(word) >= 6 and word.isalpha() and word[1:].islower()
    return is_word and not _ENGLISH_END.search(word) and may_be_chosen(word)


def _value_span(match: re.Match[str]) -> tuple[int, int]:
    start, end = match.span(match.lastgroup or 0)
    if match.lastgroup != "bare":
        return start, end
    value = match["bare"]
    if value.startswith("**") and value.strip("*"):
        start, value = start + 2, value[2:].partition("**")[0]
    trimmed = value.partition('">')[0].rstrip(".,;:\"'`" + ("" if "(" in value else ")"))
    return start, start + len(value if value.endswith("...") else trimmed)


def _is_generated(value: str) -> bool:
    return len(value) >= 24 and not value.islower() and "." not in value and looks_random(value)


def _is_password(value: str, match: re.Match[str]) -> bool:
    if len(value) < 4 or _NOT_A_VALUE.match(value):
        return False
    join, qualified = match.groupdict().get("join"), bool(match.groupdict().get("qualifier"))
    quoted = match.lastgroup in ("double", "single") and (not qualified or join == " is ")
    if not join:
        return len(value) >= 6 and " " not in value and is_mixed(value)
    if value.isdigit():
        return len(value) >= (8 if qualified else 5)
    if " " in value:
        return quoted and value.count(" ") >= 2 and value.islower()
    if not _WORDS.match(value.rstrip("!?")):
        return len(value) >= 6 and any(map(str.isalpha, value)) and "`" not in value
    if len(value) < 6 or ("pass" in value.lower() and ("_" in value or value.endswith(("Pass", "Password")))):
        return False
    # A word after "password is" is nearly always English, so it needs a second sign.
    assigned = join == "=" and match.string[match.end("join")] != " " and "." not in value
    last = not match.string[match.end() : match.end() + 2].strip()
    several_words = value.count("-") >= 3 or len(re.findall("[A-Z][a-z]{2}", value)) >= 3
    run_together = len(value) >= 13 and value.isalpha() and value.islower() and not _ENGLISH_END.search(value)
    mixed = len(value) >= 8 and value.isalpha() and not value[1:].islower() and looks_random(value)
    return assigned or quoted or mixed or (last and (several_words or run_together))


def is_mixed(value: str) -> bool:
    """Tell whether a value has letters and digits, and is not in the shape of a name, a path or a setting."""
    has_both = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return has_both and "=" not in value and not re.match(r"[a-z]+[-_/(][a-z0-9_/.()-]*\Z|\(", value)


def _is_key(value: str, match: re.Match[str], *, vague: bool) -> bool:
    join = match.groupdict().get("join")
    if " " in value or len(value) < (20 if vague or not join else 10):
        return False
    if not join and re.fullmatch(r"[0-9A-F]{40}|[0-9a-f-]{36}", value):
        return False  # a fingerprint, or an id
    if vague and re.search(r"[:{]|\A[a-z]{3,}[-_/]", value):
        return False
    if looks_random(value) and (len(value) >= 16 or any(map(str.isdigit, value))):
        return not re.fullmatch(r"[a-z]+\d{0,2}(?:[-_.:/][a-z]*+\d{0,5}+)+|\w+(?:Key|Token|Secret)", value)
    has_all = any(map(str.isdigit, value)) and not value.islower() and not value.isupper()
    return bool(join) and not vague and has_all and not value.endswith(("Key", "Token", "Secret"))
