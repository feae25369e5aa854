"""This module finds passwords that follow a user name, or the word for a password in another language."""

import re
from collections.abc import Iterator

from memo_tui.analysis.secrets.passwords import is_harmless, is_mixed
from memo_tui.analysis.secrets.values import Span, looks_random

FOREIGN_LABEL = re.compile(
    r"""passwort|kennwort|zugangsdaten|mot[ ]de[ ]passe|\bmdp\b|contrase[ñn]a|\bclave\b|\bsenha\b
    |palavra-passe|wachtwoord|l[öo]senord|passord|adgangskode|salasana|has[łl]o\b|\bheslo\b|jelsz[óo]
    |[şs]ifre(?:si|m)?\b|\bparola(?:s[ıi])?\b|kata[ ]sandi|mật[ ]khẩu|парол[ья]|पासवर्ड|كلمة[ ](?:المرور|السر)
    |密[码碼]|口令|パスワード|暗証番号|비밀[ ]?번호|비번|패스워드|암호(?!화)
    |password(?=[ ](?:de[il]|dell[ao]|di|per|è)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_STATES = re.compile(
    r"""(?:[:=：—–是为為はが는은]|\A[ ]?|\b(?:ist|lautet|est|es|é|è|is|är|er|on|to|jest|je|là|adalah|это)
    (?:[ ](?:jetzt|nun|maintenant|désormais|ahora|agora|ora|nu))?[ ])[ 、«„“「"'`]{0,3}\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_LOGGING_IN = re.compile(
    r"""\b(?:(?:log|sign)(?:s|ged|ed|ging|ing)?[ -]?(?:in|on)(?:to)?|user(?:[ ]?name)?|account|admin
    |root(?![ ]cause)|ssh|wi-?fi|unlocks?|password|creds|credentials)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_PAIRED = re.compile(r"[\w.@-][`\"']?(?:[ ]/[ ]|[/:])[`\"']?\Z")
_LEADS_TO_IT = re.compile(r"(?:[,:]|\b(?:with|using|use|and|is|it's|then|enter|type|pass)) [`\"']?\Z", re.I)
NAMES_SOMETHING_ELSE = re.compile(
    r"(?:\b|_|(?-i:(?<=[a-z]{3})(?=Id)))(?:u?u?id|sid|arn|commit|hash|sha|build|version|ticket|serial|ssid|name|network|fingerprint"
    r"|sha256|md5|model|tag|branch|slug|host)(?: is|:|) ?[`\"']?\Z",
    re.IGNORECASE,
)
_WORD = re.compile(r"[!#-&(-_a-~]+")
_USER = re.compile(r"[\w.@-]{2,60}[/:](?!/)")
_SENTENCE_END = re.compile(r"[.?] |[\n。]")
_SYMBOL = re.compile(r"[!#$%&*@^?+]")
_CASE_CHANGE = re.compile(r"[a-z](?=[A-Z])|[A-Z](?=[a-z])")
_CODE = re.compile(r"[/=(\[{<]|[\]}>]\Z|::|@v?\d+(?:\.|\Z)|\A[@#-]|#\d+\Z|\+\+")
_IDENTIFIER = re.compile(
    r"(?:(?:\A|[A-Z])[a-z]{2,}+\d?|[A-Z]{2,5}(?=[A-Z][a-z]{3}|\Z)|By|I[dn]|O[fnr]|To|A[st]|Up|V\d\Z)+"
)
_REACH = 80  # characters from a cue to the start of its password


def told_passwords(text: str) -> Iterator[Span]:
    for lead, start, value in _values_after(FOREIGN_LABEL, text):
        is_plain = is_mixed(value) or (value.isdigit() and len(lead) < 8)
        if _STATES.search(lead) and (is_plain or is_made_up(value)) and not is_harmless(value):
            yield start, start + len(value), "password"
    for lead, start, value in _values_after(_LOGGING_IN, text):
        if user := _USER.match(value):
            lead, start, value = lead + user[0], start + user.end(), value[user.end() :]
        elif lead == "" and value[0] in "/:":
            lead, start, value = "user" + value[0], start + 1, value[1:]
        if _PAIRED.search(f"user{lead}"):
            # Next to a user name, a word with a number will do, as in `admin / Winter2026`.
            found = is_made_up(value) or (
                lead.endswith(" / ") and re.fullmatch(r"[A-Za-z]{5,}\d{2,4}", value)
            )
        else:
            found = _LEADS_TO_IT.search(lead) and is_made_up(value)
        if found and not is_harmless(value) and not NAMES_SOMETHING_ELSE.search(lead):
            yield start, start + len(value), "password"


def _values_after(cue: re.Pattern[str], text: str) -> Iterator[tuple[str, int, str]]:
    """Yield each word that is long enough in the rest of a cue's sentence, as the text that leads to it, its
    start, and the word.
    """
    for match in cue.finditer(text):
        for word in _WORD.finditer(text, match.end(), match.end() + _REACH + 200):
            lead = text[match.end() : word.start()]
            if len(lead) > _REACH or _SENTENCE_END.search(lead):
                break
            if len(value := word[0].rstrip(".,;:)")) >= 6:
                yield lead, word.start(), value


def is_made_up(value: str) -> bool:
    """Tell whether a value has a shape that names, versions and code do not have."""
    if len(value) < 8 or _CODE.search(value) or not any(map(str.isalpha, value)):
        return False
    has_digit, has_symbol = any(map(str.isdigit, value)), bool(_SYMBOL.search(value))
    if has_digit and _SYMBOL.search(value.rstrip("!?")):
        return True
    if re.search(r"[-_.:]", value) or _IDENTIFIER.fullmatch(value):
        return False
    changes = len(_CASE_CHANGE.findall(value))
    if re.search(r"[a-z]\d{2,4}!\Z", value) or changes >= max(4, len(value) / 3):
        return True
    return looks_random(value) and changes >= (1 if has_digit or has_symbol else 3)
