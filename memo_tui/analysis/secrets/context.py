"""This module finds secrets whose label stands apart: in a heading, a column, a parent bullet or the line
before.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from memo_tui.analysis.secrets.logins import FOREIGN_LABEL, NAMES_SOMETHING_ELSE, is_made_up
from memo_tui.analysis.secrets.passwords import (
    NOT_SECRET_KEY,
    is_harmless,
    is_mixed,
    is_noun_like,
    may_be_chosen,
)
from memo_tui.analysis.secrets.values import looks_random

_LABEL = re.compile(
    rf"""(?<![a-z0-9])(?:(?P<password>pass[ ]?(?:word|phrase|code)s?|passwd|pwd?s?|\Apass\Z)
    |(?P<login>credentials?|creds|logins?|secrets?|wi-?fi)
    |(?P<PIN>pins?(?:[ ]codes?)?\Z|(?:recovery|backup|door|alarm|access)[ ]codes?)
    |(?P<key>tokens?|(?:api)?keys?|api\Z))(?![a-z])
    |(?P<foreign>(?:{FOREIGN_LABEL.pattern}|passwörter|mots[ ]de[ ]passe|пароли)[a-z]?)""",
    re.IGNORECASE | re.VERBOSE,
)
_AFTER_LABEL = re.compile(r"\Z|[ ](?:for|of|to|on|and|&|is|are|list|below|as follows)\b|[ ]?[/,—–]| - ", re.I)
_HEADING = re.compile(r"(#{1,6})[ \t]|(?:name|title|description):|\*\*[^*]+\*\*:?\Z")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[.\] )?")
_RULE = re.compile(r"[-=|: \t]{3,}\Z")
_FIELD = re.compile(r"[:：=→]\**[ \t]|[：=]|[ ](?:[-–—/]|->)[ ]")
_WORD = re.compile(r"[!#-&(-_a-~]{4,}")
_ENDS_FIELD = re.compile(r"[`\"'*.]{0,4}(?:\s*\Z|[,;] |\s+(?:[(#—–]|- ))")
_NOT_SECRET_FIELD = re.compile(
    r"\b(?:user(?:name)?|login|e-?mail|url|server|port|region|bucket|database|file|path|date|pin)\W*\Z", re.I
)
_ACCOUNT = re.compile(r"user|login|account|e-?mail|ssid|network|host|service|system|device|site|name", re.I)
_POLICY_FIELD = re.compile(r"length|owner|manager|stor|hash|polic|rotat|rule|status|type|where|note", re.I)
_AFTER_COLON = re.compile(r":\**[ \t]*\r?\n[\s*-]{0,40}(\S+)")
_MOST_LABEL_WORDS = 8
_LONGEST_LINE = 2000


class Label(NamedTuple):
    kind: str  # a group of _LABEL
    is_direct: bool  # "Staging passwords" names what follows; "Password reset flow" only mentions it
    is_certain: bool = False  # it heads the passwords in a table of accounts, so a plain word is one too


_PASSWORD = Label("password", True)


def labelled_values(text: str) -> dict[str, str]:
    """Return each secret that the layout of a Markdown text gives away, with its kind."""
    found, introduced = {}, set(_AFTER_COLON.findall(text))
    for field, labels, lead in _fields(text):
        for word in _WORD.finditer(field):
            value = word[0].rstrip(".,;:")
            value = value[2:-2] if value.startswith("**") and value.endswith("**") else value
            before = field[: word.start()].strip("`\"'* ")
            if is_harmless(value) or NAMES_SOMETHING_ELSE.search((before or lead).rstrip(":") + " "):
                continue
            stands_alone = not before and _ENDS_FIELD.match(field, word.start() + len(word[0].rstrip(",;")))
            for label in labels:
                is_own = _label(lead) == label._replace(is_certain=False)
                # Outside a table, a plain word must be all that a field holds, or that follows the label.
                if label == _PASSWORD and _is_lone_word(field) and (lead or field in introduced):
                    label = label._replace(is_certain=is_own or not _POLICY_FIELD.search(lead))
                if _fits(value, label, bool(stands_alone and (is_own or not _NOT_SECRET_FIELD.search(lead)))):
                    found[value] = {"key": "API key", "PIN": "access code"}.get(label.kind, "password")
    return found


def _is_lone_word(field: str) -> bool:
    return is_noun_like(field.strip("`\"'*."))


def _fits(value: str, label: Label, stands_alone: bool) -> bool:
    named = stands_alone and label.is_direct
    if label.kind == "PIN":
        return named and bool(re.fullmatch(r"\d{4,}|(?=.*\d)[^\W_]{4,6}(?:-[^\W_]{4,6})+", value))
    if label.kind == "key":
        is_code = re.search(r"[^\w+/=.-]|\A[a-z]+\d{0,2}(?:[-_./][a-z]*+\d{0,5}+)+\Z", value)
        is_long = len(value) >= (12 if named else 20)
        return (
            is_long
            and not is_code
            and is_mixed(value)
            and (is_made_up(value) or (named and looks_random(value)))
        )
    if is_made_up(value) or (named and label.is_certain and may_be_chosen(value)):
        return True
    if not named or len(value) < 6 or re.search(r"[=(\[{<]|://|\A[-@#]", value):
        return False
    if label.kind == "login":
        return bool(re.fullmatch(r"[A-Za-z]{5,}\d{2,4}", value)) or _fits(value, Label("key", True), True)
    is_phrase = re.fullmatch(
        r"[A-Za-z]{3,}(?:-[A-Za-z]{3,}){3,}|[A-Za-z]{4,}(?:[-_][A-Za-z]{3,})+[-_]?\d{2,4}", value
    )
    return bool(
        is_mixed(value) or value.isdigit() or is_phrase or re.search(r"[A-Za-z][!$%&@^][A-Za-z]", value)
    )


def _label(words: str) -> Label | None:
    words = " ".join(re.sub(r"\([^()]*\)|[*_`#:：\"]", " ", words[-200:]).split()[-_MOST_LABEL_WORDS:])
    labels = [
        Label(
            "password" if m.lastgroup == "foreign" else m.lastgroup or "",
            bool(_AFTER_LABEL.match(words, m.end())),
        )
        for m in _LABEL.finditer(words)
        if not (m.lastgroup == "key" and NOT_SECRET_KEY.search(words[: m.start()]))
    ]
    return max(labels, key=lambda label: (label.is_direct, label.kind == "password"), default=None)


def _fields(text: str) -> Iterator[tuple[str, list[Label], str]]:
    """Yield each cell or part of a line that a label governs, with those labels and the field's own name."""
    headings: dict[int, Label | None] = {}
    parents: dict[int, Label | None] = {}  # by indent
    lead_in = line_before = None
    columns: list[str] = []
    fenced = lead_in_used = False
    lines = [line[:_LONGEST_LINE].rstrip() for line in text.splitlines()]
    for line, following in pairwise([*lines, ""]):
        body = line.lstrip(" \t>\ufeff")
        if body.startswith(("```", "~~~")):
            fenced = not fenced
            continue
        if not body or _RULE.match(body):
            if not body:
                columns, lead_in = [], None if lead_in_used and not fenced else lead_in
            continue
        indent, bullet = len(line) - len(body), _BULLET.match(body)
        body = body[bullet.end() :] if bullet else body
        underlined = not bullet and "|" not in body and _RULE.match(following) and ":" not in body
        if not (fenced or bullet) and ((heading := _HEADING.match(body)) or underlined):
            level = (
                (len(heading[1] or "") or (7 if body[0] == "*" else 0)) if heading else 1 + ("-" in following)
            )
            above = {depth: label for depth, label in headings.items() if depth < level}
            headings = above | {level: _label(body) or (None if level else headings.get(0))}
            parents, lead_in, line_before = {}, None, None
            yield from _parts(body, [label for label in above.values() if label], is_heading=True)
            continue
        parents = {depth: label for depth, label in parents.items() if depth < indent}
        labels = [label for label in (*headings.values(), *parents.values(), lead_in, line_before) if label]
        lead_in_used, line_before = True, None
        if "|" in body and _RULE.match(following.lstrip(">")):
            columns = _cells(body)
        if body.startswith("|") or (columns and "|" in body):
            yield from _row(_cells(body), columns, labels)
            continue
        yield from _parts(body, labels)
        introduces = body.rstrip("*").endswith((":", "：", " is"))
        if introduces or (len(body.split()) <= 4 and not _FIELD.search(body)):
            parents[indent] = line_before = _label(body)
            if introduces and not (bullet or indent) and (line_before or not lead_in):
                lead_in, lead_in_used = line_before, False


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.removeprefix("|"))]


def _row(cells: list[str], columns: list[str], labels: list[Label]) -> Iterator[tuple[str, list[Label], str]]:
    own = _label(cells[0]) if len(cells[0].split()) <= 4 else None
    for at, cell in enumerate(cells):
        name = columns[at] if at < len(columns) else ""
        # A first column holds the names of the rows, unless it is headed as a secret.
        outer = (
            [*labels, *filter(None, [own])] if at else [label._replace(is_direct=False) for label in labels]
        )
        column = _label(name)
        if column == _PASSWORD and " " not in cell:
            others = (other for other in columns if other != name)
            column = Label("password", True, any(map(_ACCOUNT.search, others)))
        yield from _parts(cell, [*outer, *filter(None, [column])], name)


def _parts(
    line: str, labels: list[Label], lead: str = "", *, is_heading: bool = False
) -> Iterator[tuple[str, list[Label], str]]:
    """Yield the fields of one line. In `name: value`, the name is one more label, and is itself no value."""
    *names, _ = parts = _FIELD.split(line) if labels or _LABEL.search(line) or "API" in line else [""]
    for at, part in enumerate(parts):
        name = parts[at - 1] if at else lead
        own = [label] if at and (label := _label(re.split(r"[.,;] ", name)[-1])) else []
        is_name = is_heading or (at == 0 and names and not re.match(r"\S+ [-–—] ", line))
        outer = [label._replace(is_direct=False) for label in labels] if is_name else labels
        if outer or own:
            if own == [_PASSWORD] and at == len(names) and _is_lone_word(part.strip()):
                outer = [*outer, _PASSWORD]
            # Beside a label in running text, only the very next word can be its value.
            yield (
                part.strip() if outer else " ".join(part.split()[:1]),
                [*outer, *(o._replace(is_direct=o.kind == "key" and o.is_direct) for o in own)],
                name,
            )
