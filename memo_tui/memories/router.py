"""This module chooses where a text goes. Its own words come first, then what the targets say they take."""

import os
import re

from memo_tui.analysis.classify import addressing, classifier
from memo_tui.analysis.classify.classifier import Guess
from memo_tui.core.catalog import Catalog
from memo_tui.memories import agent_files, delivery
from memo_tui.memories.targets import ResolvedTarget, TargetResolver, tagged
from memo_tui.model import AGENT_PREFIX, Hint, Note, Rank, Refusal, Takes, Target, audience
from memo_tui.model.audience import GLOBAL, PROJECT, Audience
from memo_tui.stores.registry import INSTRUCTIONS
from memo_tui.text.display import short_path

RoutedNote = tuple[Note, ResolvedTarget]
# A heading or a lead-in governs the lines below it, which would say something else without it.
_LEAD_IN = re.compile(r"^#+ |[:：][*_]*[ \t]*$|^\*\*.*\*\*$", re.MULTILINE)


def route(catalog: Catalog, note: Note, *, split: bool) -> list[RoutedNote]:
    """Find the note's targets. One that a plan has routed only has its target looked up."""
    places = TargetResolver(catalog, note)
    if note.routed:
        return [_placed(places, note)]
    note = note._replace(text=addressing.without_remember(note.text))
    if name := note.to or _for_purpose(places, note):
        parts = _to_named(places, note, name, split)
    else:
        parts = _by_words(places, note, split)
    return [_placed(places, part) for part in parts]


def just_planned(catalog: Catalog, note: Note) -> RoutedNote:
    """Look up the target of a note that was routed a moment ago, among the stores found then."""
    return _placed(TargetResolver(catalog, note, refresh=False), note)


def _placed(places: TargetResolver, note: Note) -> RoutedNote:
    name = note.to or ""
    place = delivery.find(places, name, note)
    if not note.routed and place.is_global:
        is_for_agents = audience.parse(name) or place.store.source == INSTRUCTIONS
        if addressing.says_here(note.text) or (is_for_agents and _is_project_fact(places, note, surely=True)):
            note = _with_project(places, note)
            place = delivery.find(places, name, note)  # the longer text must load too
    files = tuple(one.target.path for one in place.files)
    note = note._replace(to=place.target.name, routed=True, files=files, readers=place.target.readers)
    return tagged(note, place), place


def _to_named(places: TargetResolver, note: Note, name: str, split: bool) -> list[Note]:
    if wanted := audience.parse(name):
        address = addressing.address(note.text, wanted.agents)
        note = note._replace(text=address.text)
        where = wanted.where or _where(places, note, wanted.agents)
        return [note._replace(to=wanted._replace(where=where).name)]
    classified = _classified(places, name)
    # Whatever its topic, a preference is a rule for the agent.
    if not note.to and (own := [target for target in classified if note.purpose in target.takes]):
        name, classified = own[0].name, []
    if not classified:
        return [note._replace(to=name)]
    whole = not split or note.section or _LEAD_IN.search(note.text)
    guesses = [(note.text, _guess(places, note))] if whole else places.catalog.with_model(_split, note.text)
    return [note._replace(text=text, to=guess.label, doubtful=guess.doubtful) for text, guess in guesses]


def _by_words(places: TargetResolver, note: Note, split: bool) -> list[Note]:
    """Route a text that names no target."""
    everywhere, here = delivery.members(places, GLOBAL), delivery.members(places, PROJECT)
    address = addressing.address(note.text, list(dict.fromkeys(everywhere + here)))
    if address.agents is not None:
        note = note._replace(text=address.text)
        return [note._replace(to=Audience(address.agents, _where(places, note, address.agents)).name)]
    if here and addressing.says_here(note.text):
        return [note._replace(to=PROJECT)]
    default = _default(places, has_agents=bool(everywhere or here))
    if default is None:
        author = (note.author or "").removeprefix(AGENT_PREFIX).lower()
        own = tuple(agent for agent in everywhere if agent in author)[:1]
        where = _where(places, note, ())
        guess = bool(here and everywhere) and _guess(places, note).doubtful
        return [note._replace(to=Audience(own if where == GLOBAL else (), where).name, doubtful=guess)]
    return [_kept_local(places, part, bool(here)) for part in _to_named(places, note, default, split)]


def _kept_local(places: TargetResolver, note: Note, has_agents: bool) -> Note:
    """Keep a project's fact from standing bare in a store that every project reads."""
    if audience.parse(note.to or "") or not places.find(note.to or "").is_global:
        return note
    project = places.environment.project
    if not project or addressing.names(note.text, project):
        return note
    if has_agents and not places.environment.config.default_target:
        # A project's files are shared, so the person's life and preferences need more than a guess.
        surely = note.purpose == Takes.PREFERENCE or _guess(places, note).label == "user"
        return note._replace(to=PROJECT) if _is_project_fact(places, note, surely=surely) else note
    return _with_project(places, note) if _is_project_fact(places, note, surely=True) else note


def _where(places: TargetResolver, note: Note, agents: tuple[str, ...]) -> str:
    """Say where a text holds. What these agents can be told in only one way goes that way."""
    here, everywhere = (set(delivery.members(places, where)) for where in (PROJECT, GLOBAL))
    if not (here and here.issuperset(agents)):
        return GLOBAL
    if not (everywhere and everywhere.issuperset(agents)):
        return PROJECT
    return PROJECT if _is_project_fact(places, note, surely=False) else GLOBAL


def _is_project_fact(places: TargetResolver, note: Note, *, surely: bool) -> bool:
    """Tell whether a text is about the project at hand. Without `surely`, a weak guess counts."""
    text, project = note.text, places.environment.project
    if addressing.says_here(text):
        return True
    if not (project and places.environment.repository) or addressing.says_everywhere(text):
        return False
    guess = _guess(places, note)
    if guess.label == "user" and not guess.doubtful:
        return False
    # A wrong guess does less harm in one project than in all of them.
    if guess.doubtful and not (surely or addressing.speaks_of_person(text)):
        return True
    is_work = guess.label == "work" and note.purpose != Takes.PREFERENCE and not (surely and guess.doubtful)
    if is_work or addressing.is_particular(text) or addressing.names(text, project):
        return True
    top = places.environment.repository.top
    own = [path for path in addressing.paths_in(text) if os.path.exists(os.path.join(top, path))]
    # Many projects have a README.md, and few the same folders.
    return any("/" in path for path in own) if surely else bool(own) or addressing.gives_command(text)


def _guess(places: TargetResolver, note: Note) -> Guess:
    if note.text not in places.guesses:
        places.guesses[note.text] = places.catalog.with_model(_classify, note.text)
    return places.guesses[note.text]


def _classify(catalog: Catalog, text: str) -> Guess:
    return classifier.classify(text, catalog.index.embedder())


def _split(catalog: Catalog, text: str) -> list[tuple[str, Guess]]:
    return classifier.split(text, catalog.index.embedder())


def _with_project(places: TargetResolver, note: Note) -> Note:
    project = agent_files.project_top(places) and places.environment.project
    return note._replace(text=addressing.with_name(note.text, project)) if project else note


def carrying_project(places: TargetResolver, note: Note, project: str | None, place: ResolvedTarget) -> Note:
    """Name the project of a memory that leaves it for every project, unless it is about the person."""
    if not (project and place.is_global) or project == "general" or addressing.says_everywhere(note.text):
        return note
    if not addressing.says_here(note.text) and _guess(places, note) == ("user", False):
        return note
    return note._replace(text=addressing.with_name(note.text, project))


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


def _default(places: TargetResolver, has_agents: bool) -> str | None:
    """Return the store that saves go to, or None when they go to the agents' own files."""
    environment = places.environment
    if environment.config.default_target and not environment.only_folder:
        name = environment.config.default_target
        try:
            is_group = audience.parse(name) or _classified(places, name)
            return name if is_group else places.find(name).target.name
        except Refusal as refusal:
            raise Refusal(f"default_target in {short_path(environment.config_path)}: {refusal}") from None
    for store in places.stores:  # one that is in use need not wait for the others to be read
        for place in places.of(store) if store.exists else ():
            if place.target.default_rank == Rank.IN_USE:
                return _name_of(place.target)
    if has_agents:
        return None
    everywhere = places.all()
    if environment.only_folder and everywhere:
        return everywhere[0].target.name
    if new := [place.target for place in everywhere if place.target.default_rank == Rank.NEW]:
        return _name_of(new[0])
    raise Refusal(
        "There is nowhere to save by default, since default_target is not set", hint=Hint.NAME_TARGET
    )


def _name_of(target: Target) -> str:
    return target.source if target.classified else target.name
