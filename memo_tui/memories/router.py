"""Where a text goes when nobody said."""

import re

from memo_tui.analysis.classify import classifier
from memo_tui.core.catalog import Catalog
from memo_tui.memories.targets import ResolvedTarget, TargetResolver, tagged
from memo_tui.model import AGENT_PREFIX, Hint, Note, Refusal
from memo_tui.text.display import short_path

RoutedNote = tuple[Note, ResolvedTarget]
_BY_MEANING = "katana"  # as a target, it stands for whichever of soul, user and work fits
# A heading or a lead-in governs the lines below it, which would say something else without it.
_LEAD_IN = re.compile(r"^#+ |[:：][*_]*[ \t]*$|^\*\*.*\*\*$", re.MULTILINE)


def route(catalog: Catalog, note: Note, *, split: bool) -> list[RoutedNote]:
    places = TargetResolver(catalog, note)
    name = note.to or ("amplifier" if note.options.get("topic") else _default(places, note.author or ""))
    notes = [note._replace(to=name)]
    if name.lower() == _BY_MEANING:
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


def _default(places: TargetResolver, author: str) -> str:
    environment = places.environment
    if environment.config.default_target and not environment.only_folder:
        name = environment.config.default_target
        try:
            return name if name.lower() == _BY_MEANING else places.find(name).target.name
        except Refusal as refusal:
            raise Refusal(f"default_target in {short_path(environment.config_path)}: {refusal}") from None
    present = {store.source: store for store in reversed(places.stores) if store.exists}
    if "katana" in present:
        return _BY_MEANING
    if "amplifier" in present and places.of(present["amplifier"]):
        return "amplifier"
    everywhere = places.all()
    if environment.only_folder and everywhere:
        return everywhere[0].target.name
    if own := _home_instructions(everywhere, author):
        return own.target.name
    if any(place.store.source == "katana" for place in everywhere):
        return _BY_MEANING
    raise Refusal(
        "There is nowhere to save by default, since default_target is not set", hint=Hint.NAME_TARGET
    )


def _home_instructions(places: list[ResolvedTarget], author: str) -> ResolvedTarget | None:
    """The home instruction file of the proposing agent, or else of the only one that is installed."""
    by_reader: dict[str, ResolvedTarget] = {}
    for place in places:
        if place.store.source == "instructions" and place.store.boundary is None:
            for reader in place.target.readers:
                by_reader.setdefault(reader.split()[0].lower(), place)
    name = author.removeprefix(AGENT_PREFIX).lower() if author.startswith(AGENT_PREFIX) else ""
    own = [place for reader, place in by_reader.items() if reader in name]
    return own[0] if own else next(iter(by_reader.values())) if len(by_reader) == 1 else None


def unread_warning(catalog: Catalog, place: ResolvedTarget) -> tuple[str, ...]:
    """For the save that starts a Katana vault on a machine where only other agents are installed."""
    if place.store.source != "katana" or place.store.exists:
        return ()
    homes = (store for store in catalog.stores if store.source == "instructions" and not store.boundary)
    if not (readers := sorted({reader for store in homes for reader in store.readers})):
        return ()
    return (f"Only Katana reads this, not {' or '.join(readers)}; set default_target in config.toml",)
