"""This part of the stale check finds a constant that a passage gives another number than the code does."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from memo_tui.analysis.stale.cues import PAST, is_unexpected, says_removed
from memo_tui.health.excerpts import Excerpt
from memo_tui.health.findings import about_excerpts, allowed_fixes, forgetting, listed, quoted
from memo_tui.health.project.files import ProjectFiles, is_source
from memo_tui.health.project.owners import Projects
from memo_tui.markdown.dates import leading_date
from memo_tui.model import Finding, FindingKind
from memo_tui.text.display import one_line

_NAME = r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+"
_NUMBER = r"-?\d+(?:\.\d+)?"
# A number with a unit or a sum after it may be the same value in another form.
_STATED = re.compile(rf"(?<![\w$-])({_NAME})`? ?= ?`?({_NUMBER})(?=`?(?:[,;)]|\.?\s*\Z|\. )|`)")
_DEFINED = re.compile(
    rf"\s*(?:#\s*define\s+|(?:[a-z]\w*\s+)*)({_NAME})(?:\s*:\s*\w+)?\s*=?\s*\(?({_NUMBER})[fFuUlL]*\)?;?\s*(?:\Z|//|/\*|#)"
)
_PROSE = (".md", ".mdx", ".rst")
_MOST_NAMES = 500


def find(sections: Sequence[Sequence[Excerpt]], projects: Projects) -> Iterator[Finding]:
    by_project: defaultdict[ProjectFiles, list[tuple[Excerpt, list[tuple[str, str]]]]] = defaultdict(list)
    for excerpt in (one for section in sections for one in section if "=" in one.text):
        text = excerpt.text
        if not (stated := _STATED.findall(text)) or leading_date(text) or "```" in text:
            continue
        if not (says_removed(text) or is_unexpected(text) or PAST.search(text)) and (
            project := projects.of(excerpt)
        ):
            by_project[project].append((excerpt, stated))
    for project, stating in by_project.items():
        names = list(dict.fromkeys(name for _, stated in stating for name, _ in stated))[:_MOST_NAMES]
        defined = _definitions(project, names)
        for excerpt, stated in stating:
            numbers = set(map(float, re.findall(_NUMBER, excerpt.text)))
            other = {
                name: defined[name]
                for name, _ in stated
                if name in defined and float(defined[name][0]) not in numbers
            }
            if other:
                claims = listed([f"{name} is {number} in {place}" for name, (number, place) in other.items()])
                fixes = [*allowed_fixes(excerpt.entry, "edit"), *forgetting([excerpt])]
                message = f"{one_line(claims)}: {quoted(excerpt.shown)}"
                yield about_excerpts(FindingKind.STALE, [excerpt], message, fixes, "constant")


def _definitions(project: ProjectFiles, names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Return the number and the place of each name that the code defines once, and nothing can override."""
    found, wanted = defaultdict(list), set(names)
    for path, number, line in project.lines_with(names):
        if path.endswith(_PROSE):
            continue
        if (match := _DEFINED.match(line)) and is_source(path) and not path.endswith((".sh", ".toml")):
            found[match[1]].append((match[2], f"{path}:{number}"))
        else:  # an environment variable, or a value that is worked out
            for name in re.findall(rf"""(?:["'{{$]|env\.|define\s+)({_NAME})|({_NAME})\s*[:=](?!=)""", line):
                wanted -= set(name)
    return {name: places[0] for name, places in found.items() if name in wanted and len(places) == 1}
