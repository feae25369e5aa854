"""This module lists the rules of the agents' files, and which agents get each."""

import os
from collections.abc import Sequence

from memo_tui.agents.costs import name_of
from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Catalog
from memo_tui.loading import READERS
from memo_tui.loading.context import ALWAYS, NEVER, RANK, Context
from memo_tui.loading.reach import Reaches
from memo_tui.markdown.standalone import as_copied
from memo_tui.model import Entry, Flag
from memo_tui.model.costs import Rule
from memo_tui.text.headings import is_reversed
from memo_tui.text.sameness import plain, store_lead


def rules_of(catalog: Catalog, contexts: Sequence[Context]) -> list[Rule]:
    """List the rules file by file, the soonest loaded first. Notes that an agent looks up are no rules."""
    reaches = Reaches(contexts)
    stored = {os.path.realpath(path): path for path in reversed(catalog.files)}
    files = sorted((file for one in contexts for file in one.files), key=lambda file: RANK[file.loads])
    wanted = dict.fromkeys(file.real for file in files if file.loads == ALWAYS or not file.is_memory)
    rules: dict[object, Rule] = {}
    known: dict[object, object] = {}  # each wording's key in `rules`
    for path in (stored[real] for real in wanted if real in stored):
        name = name_of(path, catalog.environment)
        for entry in sorted(catalog.entries(file=path), key=lambda entry: entry.line or 0):
            if not entry.is_stored or {Flag.POINTER, Flag.LOG}.intersection(entry.flags):
                continue
            keys = _keys(entry)
            key = next((known[one] for one in keys if one in known), keys[0])
            known |= {one: key for one in keys if one not in known}
            rule = rules.setdefault(key, Rule(entry, name, (), {}))
            if name not in (rule.file, *rule.copies):
                rules[key] = rule._replace(copies=(*rule.copies, name))
            for route in reaches.of(path, entry.text_line or entry.line).routes:
                if route.agent not in rule.loads or RANK[route.loads] < RANK[rule.loads[route.agent][0]]:
                    reason = mask(route.reason) if route.scope.applies_to else route.reason
                    rule.loads[route.agent] = (route.loads, reason)
    return list(map(_read_by_all, rules.values()))


def _keys(entry: Entry) -> list[object]:
    """Return the rule's wordings: as it stands, and with the headings that a copy takes along."""
    if Flag.SECRET in entry.flags:  # two masked texts can look alike and differ
        return [(entry.path, entry.id)]
    text = entry.text.removeprefix(store_lead(entry.text))
    return [(plain(text), is_reversed(entry)), (plain(as_copied(entry, text)), False)]


def _read_by_all(rule: Rule) -> Rule:
    """Count the copies' readers as the entry's, so that a filter on an agent finds the rule."""
    readers = (READERS[agent] for agent, (loads, _) in rule.loads.items() if loads != NEVER)
    return rule._replace(entry=rule.entry._replace(readers=tuple(dict.fromkeys(readers))))
