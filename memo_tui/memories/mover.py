"""This module moves and copies stored memories."""

from collections.abc import Sequence

from memo_tui import loading
from memo_tui.analysis.secrets.scan import mask
from memo_tui.core.catalog import Ref
from memo_tui.core.checks import check_fields, refuse_bad_bytes, refuse_secrets
from memo_tui.core.generated import lasting
from memo_tui.core.guard import Guard, added_lines
from memo_tui.core.transaction import Transaction
from memo_tui.files.draft import Draft
from memo_tui.loading.context import ALWAYS
from memo_tui.memories import delivery, router, targets, transfer
from memo_tui.memories.editor import Editor
from memo_tui.memories.proposals import lacking
from memo_tui.memories.targets import ResolvedTarget, TargetResolver
from memo_tui.model import Code, Entry, Note, Receipt, Refusal, audience
from memo_tui.model.audience import GLOBAL, PROJECT, Audience
from memo_tui.stores.protocols import writable
from memo_tui.text.display import one_line, short_path


class Mover(Editor):
    """The mover takes a memory to another section, file, store or audience."""

    def share(self, ref: Ref, agent: str, *, dry_run: bool = False) -> Receipt:
        """Copy a rule to a file that one more agent loads: in its own project, or else everywhere."""
        shown = self._stored(ref, "move")
        if agent not in loading.AGENTS:
            raise Refusal(f"There is no agent {one_line(agent, 40)!r}")
        to = Audience((agent,), self._where(shown, (agent,))).name
        return self.move(shown, to, copy=True, dry_run=dry_run)

    def move(
        self,
        ref: Ref,
        to: str,
        *,
        section: str | None = None,
        copy: bool = False,
        evidence: str | None = None,
        dry_run: bool = False,
    ) -> Receipt:
        shown = self._stored(ref, "move")
        check_fields({"section": section, "evidence": evidence})
        place = self._destination(shown, to, section, copy)
        # An entry that stands in one of an audience's files stays there.
        if others := tuple(one for one in place.files if one.target.path != shown.path):
            copy = copy or len(others) < len(place.files)
            label = ", ".join(one.target.label for one in others)
            target = place.target._replace(path=others[0].target.path, label=label)
            place = others[0]._replace(target=target, files=others)
        elif place.files:
            place = place.files[0]
        places = TargetResolver(self._catalog)

        def plan(transaction: Transaction) -> Receipt:
            source, entry = transaction.open(shown, None if copy and shown.is_stored else "move")
            note = source.as_note(entry, transaction.draft)._replace(
                to=place.target.name, section=one_line(section or "") or None, author=self._catalog.actor
            )
            note = note._replace(quote=note.quote and mask(note.quote))
            if place.target.path == entry.path and not (copy or entry.summary):
                note = note._replace(text=entry.text)
            note = note._replace(
                text=writable(source).standalone(entry, note, place.target, transaction.draft)
            )
            # A copy has its original to point to, for a store that asks where a fact comes from.
            cites_original = copy and "evidence" in place.target.options and "evidence" not in note.options
            if proof := evidence or (cites_original and f"{short_path(entry.path)}:{entry.line or 1}"):
                note = note._replace(options={**note.options, "evidence": proof})
            refuse_bad_bytes(entry.short_id, entry.text, entry.summary, note.text, note.quote)
            note = transfer.fitted(note, entry, place.target)
            if place.target.path != entry.path:
                note = router.carrying_project(places, note, entry.project, place)
            if copy or place.target.path != entry.path:
                refuse_secrets(note.text)
            same_store = (place.store.source, place.store.root) == (source.store.source, source.store.root)
            if same_store and not (copy or place.files):
                tagged = targets.tagged(note, place)
                if moved := writable(source).move(entry, tagged, place.target, transaction.draft):
                    return targets.described(moved, note, place)
            saved = targets.add(note, lacking(self._catalog, note, place), transaction)
            transfer.ensure_code_arrived(note, saved, place.target)
            if not copy:
                if (saved.id, saved.path) == (entry.id, entry.path):  # a store that keeps equal texts once
                    raise Refusal(f"{entry.short_id} is in {place.target.label} already")
                if audience.parse(to) == Audience((), GLOBAL):
                    self._refuse_left_out(shown, places, transaction.draft)
                source, entry = transaction.open(shown, "forget")
                writable(source).forget(entry, transaction.draft)
            where = place.target.label + (f" › {saved.section}" if saved.section else "")
            return saved._replace(message=f"{'Copied' if copy else 'Moved'} to {where}")

        return self._runner.run("move", lasting(plan), dry_run=dry_run)

    def _where(self, entry: Entry, agents: Sequence[str]) -> str:
        """Say where a memory holds for agents that are named without a place."""
        places = TargetResolver(self._catalog)
        here, everywhere = (set(delivery.members(places, where)) for where in (PROJECT, GLOBAL))
        is_ours = entry.project and entry.project.rpartition("/")[2] == places.environment.project
        return (
            PROJECT if here.issuperset(agents) and (is_ours or not everywhere.issuperset(agents)) else GLOBAL
        )

    def _destination(self, shown: Entry, to: str, section: str | None, copy: bool) -> ResolvedTarget:
        places, note = TargetResolver(self._catalog), Note(shown.text, section=section)
        if not (wanted := audience.parse(to)):
            return delivery.find(places, to, note)
        if shown.applies_to:
            raise Refusal(
                f"It holds only for {one_line(', '.join(shown.applies_to), 60)}, and there it would hold for "
                "every file; save it anew with that in its words"
            )
        wanted = wanted._replace(where=wanted.where or self._where(shown, wanted.agents))
        known_to = self._knowing([shown, *self.copies(shown)], wanted.where == GLOBAL) if copy else ()
        return delivery.deliver(places, wanted, note, known_to)

    def _refuse_left_out(self, entry: Entry, places: TargetResolver, draft: Draft) -> None:
        """Refuse to take a rule from an agent that has it now, and has no global file to get it from."""
        left_out = self._knowing([entry], False).difference(delivery.members(places, GLOBAL))
        if not left_out:
            return
        added, contexts = added_lines(draft), Guard(places.environment).contexts(draft, left_out)
        left_out -= {one.agent for one in contexts for file in one.files if added.get(file.real)}
        for agent in sorted(left_out - self._knowing(self.copies(entry), False)):
            raise Refusal(
                f"{loading.AGENTS[agent]} would lose this, since it has no file that holds everywhere; "
                "copy it instead",
                code=Code.WOULD_LOSE,
            )

    def _knowing(self, entries: Sequence[Entry], everywhere: bool) -> set[str]:
        """Return the agents that get any of these entries at every start."""
        reaches = Guard(self._catalog.environment).reaches()
        routes = (r for one in entries for r in reaches.of(one.path, one.line).live)
        return {r.agent for r in routes if r.loads == ALWAYS and not (everywhere and r.scope.project)}
