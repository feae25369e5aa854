"""This part of the stale check finds paths and commands that the project no longer has."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from memo_tui.analysis.stale import mentions
from memo_tui.analysis.stale.cues import CODE, SENTENCE_END, is_unexpected, says_removed
from memo_tui.analysis.stale.deadlines import dates_in
from memo_tui.health.excerpts import Excerpt
from memo_tui.health.findings import about_excerpts, allowed_fixes, forgetting, listed, quoted
from memo_tui.health.project.files import Loss, ProjectFiles, Setting
from memo_tui.health.project.owners import Projects
from memo_tui.loading.nested import owner_of
from memo_tui.markdown.dates import leading_date
from memo_tui.markdown.document import FENCE
from memo_tui.model import Finding, FindingKind, Fix, FixAction
from memo_tui.text import fences
from memo_tui.text.display import one_line

# In a fence of any other language, a path is part of a program or of its data.
_SHELL = re.compile(r"(?:(?:ba|z|fi)?sh|shell|console|powershell|pwsh|cmd|text|txt|plain\w*|tree)?\s*", re.I)
_FEW_WORDS = 6


class _Dead(NamedTuple):
    """This is a passage, or a line of a fence, with the missing things that it names."""

    excerpt: Excerpt
    losses: list[Loss]
    scripts: list[str]  # a sentence about each
    names_more: bool  # it also names something that exists


def find(sections: Sequence[Sequence[Excerpt]], projects: Projects) -> Iterator[Finding]:
    said_gone: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for excerpt in (e for section in sections for e in section if not e.is_whole and says_removed(e.text)):
        said_gone[excerpt.entry.file, excerpt.entry.id] |= mentions.all_paths(excerpt.text)
    by_project: defaultdict[ProjectFiles, list[tuple[Excerpt, list[_Dead]]]] = defaultdict(list)
    namings = [[(one, parts) for one in section if (parts := _read(one))] for section in sections]
    by_entry: defaultdict[tuple[str, str], list[tuple[Excerpt, mentions.Mentions]]] = defaultdict(list)
    for excerpt, parts in chain.from_iterable(namings):
        by_entry[excerpt.entry.file, excerpt.entry.id] += parts
    is_foreign = cache(lambda key, project: _lists_another_project(by_entry[key], project))
    for section, naming in zip(sections, namings, strict=True):
        if not naming or any(says_removed(one) or is_unexpected(one) for one in section[0].headings[-2:]):
            continue
        leading = [found.paths[0].path for _, parts in naming for _, found in parts[:1] if found.paths]
        for excerpt, parts in naming:
            if project := projects.of(excerpt):
                known = said_gone[excerpt.entry.file, excerpt.entry.id]
                if dead := list(_judged(parts, project, leading, known)):
                    if len(parts) > 3 and _lists_another_project(parts, project):
                        dead = [one._replace(losses=[]) for one in dead]
                    if is_foreign((excerpt.entry.file, excerpt.entry.id), project):
                        dead = [_with_commits(one) for one in dead]
                    by_project[project].append((excerpt, dead))
    for project, found in by_project.items():
        losses = [loss for _, dead in found for one in dead for loss in one.losses]
        ignored = project.ignored({path for loss in losses for path in (loss.was, *loss.others)})
        kept = {loss for loss in losses if ignored.isdisjoint((loss.was, *loss.others))}
        for excerpt, dead in found:
            dead = [one._replace(losses=[x for x in one.losses if x in kept]) for one in dead]
            if dead := [one for one in dead if one.losses or one.scripts]:
                yield _finding(excerpt, dead, os.path.basename(project.root))


def _read(excerpt: Excerpt) -> list[tuple[Excerpt, mentions.Mentions]]:
    text = excerpt.text
    opening = text.partition("\n")[0]
    if not (marks := fences.FENCE.match(opening)):
        parts = (
            [] if leading_date(text) or not mentions.may_name(text) else [(excerpt, mentions.in_prose(text))]
        )
    elif _SHELL.fullmatch(opening[marks.end() :]):
        parts = [(line, mentions.in_code(line.text)) for line in excerpt.code_lines()]
        parts = [] if parts and mentions.starts_elsewhere(parts[0][0].text) else parts
    else:
        parts = []
    return [(part, found) for part, found in parts if any(found)]


def _judged(
    parts: Sequence[tuple[Excerpt, mentions.Mentions]],
    project: ProjectFiles,
    leading: list[str],
    known: set[str],
) -> Iterator[_Dead]:
    entry, headings = parts[0][0].entry, parts[0][0].headings
    file, bases = "", [""]
    if entry.path.startswith(project.root + os.sep):
        file, owner = (
            _inside(path, project.root) for path in (entry.path, owner_of(entry.path, project.root))
        )
        bases = [owner, "", posixpath.dirname(file)]
    named = [path.rstrip("/") for heading in headings for path in mentions.all_paths(heading)]
    bases += [f for path in named for base in bases if project.is_folder(f := posixpath.join(base, path))]
    among_full_paths = any("/" in path.rstrip("/") and project.exists(path) for path in leading[:50])
    for part, found in parts:
        for folder in found.folders:
            inside = [
                f
                for base in bases
                if project.is_folder(f := posixpath.normpath(posixpath.join(base, folder)))
            ]
            if not inside or inside[0].startswith(("..", "/")):
                return  # what follows happens outside the project
            bases = [inside[0].removesuffix("."), *bases[:8]]
        leads = bool(found.paths) and part.text.lstrip("*`[|_ ").startswith(found.paths[0].path)
        setting = Setting(tuple(dict.fromkeys(bases)), file, " ".join((*headings, part.text)), False)
        losses = [
            project.loss(one, setting._replace(among_full_paths=among_full_paths and leads and not at))
            for at, one in enumerate(found.paths)
            if one.path not in known
            and not os.path.lexists(os.path.join(os.path.dirname(entry.path), one.path))
        ]
        lacking = [(script, project.scripts.lacking(script, setting.bases)) for script in found.scripts]
        scripts = [f"{where} does not define `{script.command}`" for script, where in lacking if where]
        if (
            gone := list(
                {loss.written: loss for loss in losses if loss and not _tells_of(part, loss)}.values()
            )
        ) or scripts:
            yield _Dead(part, gone, scripts, len(gone) + len(scripts) < len(found.paths) + len(found.scripts))


def _tells_of(excerpt: Excerpt, loss: Loss) -> bool:
    """Return whether a passage names about the day on which a path went. Then it says so, in any language."""
    departure = loss.departure
    return bool(departure and any(abs((day - departure.day).days) <= 2 for day in dates_in(excerpt.text)))


def _lists_another_project(parts: Sequence[tuple[Excerpt, mentions.Mentions]], project: ProjectFiles) -> bool:
    """Return whether most names in a fence or a note were never this project's."""
    known = [project.knows(one.path) for _, found in parts for one in found.paths]
    return len(known) > 3 and 2 * sum(known) < len(known)


def _with_commits(dead: _Dead) -> _Dead:
    """Keep only what git saw leave. In a note about another project, a folder may match by chance."""
    return dead._replace(losses=[loss for loss in dead.losses if loss.departure], scripts=[])


def _inside(path: str, root: str) -> str:
    return path[len(root) :].strip(os.sep).replace(os.sep, "/")


def _finding(passage: Excerpt, dead: Sequence[_Dead], project: str) -> Finding:
    losses = list({loss.written: loss for one in dead for loss in one.losses}.values())
    scripts = list(dict.fromkeys(script for one in dead for script in one.scripts))
    parts = [one.excerpt for one in dead]
    claims = [*_claims(losses, project), *scripts]
    more = f"; and {len(claims) - 3:,} more" if len(claims) > 3 else ""
    message = f"{one_line('; '.join(claims[:3]))}{more}: {quoted(parts[0].shown)}"
    is_all = parts == [passage] or len(parts) == sum(1 for _ in passage.code_lines())
    forget, edit = forgetting([passage] if is_all else parts), allowed_fixes(passage.entry, "edit")
    rest = forget + edit if all(map(_says_little_else, dead)) else edit + forget
    finding = about_excerpts(FindingKind.STALE, [passage], message, [*_renaming(dead, losses), *rest], "path")
    return finding._replace(line=parts[0].line, entries=tuple(part.shown for part in parts))


def _claims(losses: Sequence[Loss], project: str) -> Iterator[str]:
    by_evidence = defaultdict(list)
    for loss in losses:
        commit = loss.departure and f"commit {loss.departure.commit}, {loss.departure.day}"
        if loss.now:
            yield (
                f"{loss.written} is now {loss.now} ({commit})"
                if commit
                else f"{loss.written} is missing, but there is {loss.now}"
            )
        else:
            by_evidence[f"gone from {project} ({commit})" if commit else f"missing from {project}"].append(
                loss.written
            )
    for evidence, names in by_evidence.items():
        yield f"{listed(names)} {'is' if len(names) == 1 else 'are'} {evidence}"


def _says_little_else(dead: _Dead) -> bool:
    """Return whether a passage is only about what is gone, so that forgetting it loses nothing else."""
    text = dead.excerpt.text
    if dead.names_more or SENTENCE_END.search(CODE.sub("", text)):
        return False
    if dead.excerpt.passage.kind == FENCE:
        return text[0].isascii() and text[0] not in "|+`"  # a branch of a tree may have others below it
    starts = tuple(loss.written for loss in dead.losses)
    if text.lstrip("*`[|_ ").startswith(starts):
        return True
    # In "`API_BASE` (set in deploy.yml)", the subject is what comes first, and that may live on.
    other_code = any(not any(name in span for name in starts) for span in CODE.findall(text) if starts)
    return not other_code and len(re.findall(r"[a-zA-Z]+|[^\W\d]", CODE.sub("", text))) <= _FEW_WORDS


def _renaming(dead: Sequence[_Dead], losses: Sequence[Loss]) -> list[Fix]:
    """Return the fix that writes the new names, and changes nothing else."""
    names = {loss.written: loss.now for loss in losses if loss.now}
    if not names:
        return []
    old = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    written = re.compile(rf"(?:(?<![\w./-])|(?<=(?<![\w./])\./))(?:{old})(?![\w/-]|\.\w)")
    edits = []
    for one in dead:
        before = one.excerpt.source_lines
        after = written.sub(lambda match: names[match[0]], before)
        if after != before and (edit := one.excerpt.rewritten(after)):
            edits.append(edit)
    label = f"Write {one_line(listed(list(names.values()), 1))}"
    return [Fix(FixAction.RENAME, label, (dead[0].excerpt.entry.id,), edits=tuple(edits))] if edits else []
