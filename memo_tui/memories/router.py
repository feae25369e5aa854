"""This module chooses where a text goes when nobody has said. The targets say what they take."""

import re

from memo_tui.analysis.classify import classifier
from memo_tui.core.catalog import Catalog
from memo_tui.memories.targets import ResolvedTarget, TargetResolver, tagged
from memo_tui.model import AGENT_PREFIX, Hint, Note, Rank, Refusal, Takes, Target
from memo_tui.text.display import short_path

RoutedNote = tuple[Note, ResolvedTarget]
# A heading or a lead-in governs the lines below it, which would say something else without it.
_LEAD_IN = re.compile(r"^#+ |[:：][*_]*[ \t]*$|^\*\*.*\*\*$", re.MULTILINE)


def route(catalog: Catalog, note: Note, *, split: bool) -> list[RoutedNote]:
    places = TargetResolver(catalog, note)
    name = note.to or _for_purpose(places, note) or _default(places, note.author or "")
    classified = _classified(places, name)
    # Whatever its topic, a preference is a rule for the agent.
    if not note.to and (own := [target for target in classified if note.purpose in target.takes]):
        name, classified = own[0].name, []
    notes = [note._replace(to=name)]
    if classified:
        embed = catalog.index.embedder()
        whole = not split or note.section or _LEAD_IN.search(note.text)
        guesses = (
            [(note.text, classifier.classify(note.text, embed))]
            if whole
            else classifier.split(note.text, embed)
        )
        notes = [note._replace(text=text, to=guess.label, doubtful=guess.doubtful) for text, guess in guesses]
    placed = [(part, places.find(part.to or "")) for part in notes]
    return [(tagged(part._replace(to=place.target.name), place), place) for part, place in placed]


def _classified(places: TargetResolver, name: str) -> list[Target]:
    """Return the targets among which the classifier chooses, when a name is that of their store."""
    named = (store for store in places.stores if store.source == name.lower())
    return [place.target for store in named for place in places.of(store) if place.target.classified]


def _for_purpose(places: TargetResolver, note: Note) -> str | None:
    """Return the first target that takes this kind of text. A conclusion may go to the default one."""
    purpose = Takes.TOPIC if note.options.get("topic") else note.purpose
    if purpose in (None, Takes.PREFERENCE):
        return None
    optional, environment = purpose == Takes.CONCLUSION, places.environment
    for store in places.stores:
        for place in places.of(store) if store.exists or not optional else ():
            if purpose in place.target.takes:
                return place.target.name
    if optional:
        return None
    outside = (
        "" if environment.repository else f", and {short_path(environment.cwd)} is not in a git repository"
    )
    raise Refusal(f"No store here takes a {purpose}{outside}")


def _default(places: TargetResolver, author: str) -> str:
    environment = places.environment
    if environment.config.default_target and not environment.only_folder:
        name = environment.config.default_target
        try:
            return name if _classified(places, name) else places.find(name).target.name
        except Refusal as refusal:
            raise Refusal(f"default_target in {short_path(environment.config_path)}: {refusal}") from None
    for store in places.stores:  # one that is in use need not wait for the others to be read
        for place in places.of(store) if store.exists else ():
            if place.target.default_rank == Rank.IN_USE:
                return _name_of(place.target)
    everywhere = places.all()
    if environment.only_folder and everywhere:
        return everywhere[0].target.name
    if own := _home_instructions(everywhere, author):
        return own.target.name
    if new := [place.target for place in everywhere if place.target.default_rank == Rank.NEW]:
        return _name_of(new[0])
    raise Refusal(
        "There is nowhere to save by default, since default_target is not set", hint=Hint.NAME_TARGET
    )


def _name_of(target: Target) -> str:
    return target.source if target.classified else target.name


def _home_instructions(places: list[ResolvedTarget], author: str) -> ResolvedTarget | None:
    """Return the home file of the proposing agent, or else of the only one installed."""
    by_reader: dict[str, ResolvedTarget] = {}
    for place in places:
        if place.target.default_rank == Rank.AGENTS_OWN:
            for reader in place.target.readers:
                by_reader.setdefault(reader.split()[0].lower(), place)
    name = author.removeprefix(AGENT_PREFIX).lower() if author.startswith(AGENT_PREFIX) else ""
    own = [place for reader, place in by_reader.items() if reader in name]
    return own[0] if own else next(iter(by_reader.values())) if len(by_reader) == 1 else None


def unread_warning(catalog: Catalog, place: ResolvedTarget) -> tuple[str, ...]:
    """Warn when a save starts a store that none of the installed agents reads."""
    if place.target.default_rank != Rank.NEW:
        return ()
    homes = (p for p in TargetResolver(catalog).all() if p.target.default_rank == Rank.AGENTS_OWN)
    if not (readers := sorted({reader for home in homes for reader in home.store.readers})):
        return ()
    return (
        f"Only {place.store.label} reads this, not {' or '.join(readers)}; set default_target in config.toml",
    )
