"""This module finds the paths and scripts that a passage expects its project to have."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memo_tui.analysis.stale.commands import Script, script_of, simple_commands
from memo_tui.analysis.stale.cues import SENTENCE_END, is_unexpected, says_removed

_LONGEST = 4000  # characters of a passage that are read
_PART = r"[\w.@+\[\]-]{1,120}"
_WORD = re.compile(
    rf"(?<![^\s(\"'*|（，、：])(?:\./)?(?P<path>{_PART}(?:/{_PART}){{0,12}}/?)(?<!\.)"
    r"(?=[:#]{1,2}\w|[.,;:]?(?:[\s)\"'|]|\*\*(?!/)|\Z)|[），、：。])",
)
_MAY_NAME = re.compile(r"[`/]|\w\.[A-Za-z]")
_SPAN = re.compile(r"`(?P<code>[^`\n]{1,400})`|\"(?P<quoted>[^\"`\n]{1,200}/[^\"`\n]{1,200})\"")
_SPACED = re.compile(r"(?:\./)?(?P<path>[\w.][\w.()&,' /-]{0,200}(?:\.[A-Za-z]\w{0,6}|/))")
_FILE_NAME = re.compile(r"[\w.@+-]*\w\.[A-Za-z]\w{0,9}")
_ABSOLUTE = re.compile(r"(?<![\w.*>}\]/])(?:~|\$\w+|[A-Za-z]:|[\w.-]+:)?[/\\][\w.-][\w. -]*[/\\]\w")
_STAND_IN = re.compile(
    r"(?:\A|/)(?:(?i:component|feature|module|package|service|page|file)?[-_]?[Nn]ame|[Yy]our[A-Z_-]\w*"
    r"|[Mm]y[A-Z_-][\w-]*|path/to|[A-Z]|[xyz])(?:[/.]|\Z)"
    r"|(?<![a-z])(?i:foo|bar|baz|xxx+|xyz|example|something)(?![a-z])|(?<![A-Z])(?:FILE|NAME|MODULE|SLUG|DATE)(?![A-Z])"
    r"|YYYY|NN|XX|\.\.|\A\[|\A@"
)
_INTERPRETER = re.compile(
    r"(?:(?:uv|poetry|pdm|bun|deno|go) run |npx )?"
    r"(?:(?:python[\d.]*|node|bash|sh|zsh|ruby|php|perl|tsx|ts-node|source|pwsh) )?(?:\./)?"
)
_NOT_A_PATH = re.compile(r"\s*(?:import|from|export|use|#\s*include|git|curl|ssh|scp|docker)\b|.*\brequire\(")
_MAKES = re.compile(r"(?:mkdir|touch|cp|mv|rm|ln|echo|tee)\b|.*(?:>|\s-o\s|\s--out)")
_IN_FOLDER = re.compile(
    r"`,? \(?(?:(?:is|lives|are|live) )?(?:in|under|inside) (?:the )?`(?:\./)?([\w./-]+/)`"
)
_CLAUSE_END = re.compile(r"(?<!e\.g\.)(?<!example)[,，(（]|\s[—–-]\s")
_LIST_TAIL = re.compile(r"(?:[\s,:/*(（]|\b(?:or|and)\b){1,60}\Z")
_NEAR_WORD = re.compile(r"\s*[!-~’]+\s*|\S{1,2}")

# How a text names a path, from the surest claim that it exists to the weakest.
RUN, NAMED, ARGUMENT = "run", "named", "argument"


class Mention(NamedTuple):
    """A mention is one relative path, as it is written."""

    path: str
    role: str = NAMED
    folder: str = ""  # where the text says that a bare name is


class Mentions(NamedTuple):
    """These are the things that a passage expects to exist."""

    paths: tuple[Mention, ...] = ()
    scripts: tuple[Script, ...] = ()
    folders: tuple[str, ...] = ()  # where its commands go with `cd`


def may_name(text: str) -> bool:
    """Return whether a text could name a path or a command at all. It is much quicker than reading it."""
    return bool(_MAY_NAME.search(text))


def in_prose(text: str) -> Mentions:
    """Read a bullet, a paragraph or a table row."""
    if says_removed(text):
        return Mentions()
    found: list[Mention | Script | str] = []
    for sentence in _sentences(text[:_LONGEST]):
        # Beside a doubt or a path from outside the project, only git's own record of a path counts.
        doubted = is_unexpected(sentence)
        is_weak = doubted or _ABSOLUTE.search(sentence)
        for one in _in_sentence(sentence):
            if doubted and _is_doubted(one, sentence):
                continue
            found.append(one._replace(role=ARGUMENT) if is_weak and isinstance(one, Mention) else one)
    return _sorted(found)


def starts_elsewhere(line: str) -> bool:
    """Return whether the top of a tree of files is a folder outside the project."""
    return line.startswith(("/", "~", "$")) and line.endswith("/") and line != "/" and " " not in line


def in_code(line: str) -> Mentions:
    """Read one line of a fence: a command, or a row of a tree of files."""
    code, _, remark = line.partition(" #")
    if says_removed(line) or is_unexpected(remark) or line.lstrip().startswith(("#", "//")):
        return Mentions()
    return _sorted(list(_in_command(code)))


def all_paths(text: str) -> set[str]:
    """Return every path in a text, whatever it says of them."""
    return {one.path for one in _in_sentence(text) if isinstance(one, Mention)}


def _sentences(text: str) -> Iterator[str]:
    plain, start = _SPAN.sub(lambda span: "x" * len(span[0]), text), 0
    for end in SENTENCE_END.finditer(plain):
        yield text[start : end.end()]
        start = end.end()
    yield text[start:]


def _in_sentence(sentence: str) -> Iterator[Mention | Script | str]:
    for span in _SPAN.finditer(sentence):
        inside = (span["code"] or span["quoted"]).strip()
        if " " not in inside:
            apart = "/" not in inside and _IN_FOLDER.match(sentence, span.end() - 1)
            yield from (
                Mention(path, folder=apart[1] if apart else "") for path in _paths(inside, whole=True)
            )
            continue
        if (spaced := _SPACED.fullmatch(inside)) and not _STAND_IN.search(spaced["path"]):
            yield Mention(spaced["path"], ARGUMENT)
        if span["code"] and not _ABSOLUTE.match(inside.lstrip("\"'")):
            yield from _in_command(inside)
    rest = _SPAN.sub(" ", sentence).replace("](", "] (")
    yield from (Mention(path, NAMED if "/" in path else ARGUMENT) for path in _paths(rest))


def _in_command(line: str) -> Iterator[Mention | Script | str]:
    if _NOT_A_PATH.match(line):
        return
    for command in simple_commands(line):
        if command.startswith("cd "):
            yield command[3:].strip("\"' ")
        elif script := script_of(command):
            yield script
        elif not _MAKES.match(command):
            program = _INTERPRETER.match(command)
            start = program.end() if program else 0
            for quoted in _SPAN.finditer(command):
                if spaced := _SPACED.fullmatch(quoted["quoted"] or ""):
                    yield Mention(spaced["path"], ARGUMENT)
            for path in _paths(_SPAN.sub(" ", command), programs=command[:start].endswith("./")):
                yield Mention(path, RUN if start and command.startswith(path, start) else ARGUMENT)


def _paths(text: str, whole: bool = False, programs: bool = False) -> Iterator[str]:
    for match in _WORD.finditer(text):
        path = match["path"]
        is_path = "/" in path or _FILE_NAME.fullmatch(path) or (programs and match[0].startswith("./"))
        if is_path and not _STAND_IN.search(path) and not (whole and match.start()):
            yield path


def _is_doubted(found: Mention | Script | str, sentence: str) -> bool:
    """Return whether a doubt in the sentence is about this: it stands near, or the name is a bare one."""
    if isinstance(found, str):
        return False
    if isinstance(found, Mention) and "/" not in found.path.rstrip("/") and found.role != RUN:
        return True
    written = found.path if isinstance(found, Mention) else found.command
    marked = _SPAN.sub(lambda span: "\0" if written in span[0] else " ", sentence).replace(written, "\0")
    before, _, after = marked.partition("\0")
    before = _CLAUSE_END.split(_LIST_TAIL.sub("", before[-200:]))[-1]
    near = (*_NEAR_WORD.findall(before)[-6:], *_NEAR_WORD.findall(_CLAUSE_END.split(after[:200])[0])[:4])
    return is_unexpected("".join(near).replace("\0", " "))


def _sorted(found: list[Mention | Script | str]) -> Mentions:
    once = dict.fromkeys(found)
    return Mentions(
        tuple(one for one in once if isinstance(one, Mention)),
        tuple(one for one in once if isinstance(one, Script)),
        tuple(one for one in once if isinstance(one, str)),
    )
