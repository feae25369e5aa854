"""An action is one record, which feeds the keys, the footer, the help, the palette and docs/keys.md."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from inspect import isawaitable
from typing import Any, ClassVar, Generic, TypeVar

from textual.binding import Binding

from memo_tui.tui import keymap

Owner = TypeVar("Owner", contravariant=True)


@dataclass(frozen=True)
class Action(Generic[Owner]):
    """An action belongs to a widget, which each of its functions is given."""

    name: str  # people rebind keys by it, so it never changes
    keys: str  # the defaults, as Textual names them, with spaces between
    label: str
    help: str
    run: Callable[[Owner], object]  # may be a coroutine function
    _: KW_ONLY
    when: Callable[[Owner], object] | None = None  # whether it applies now
    why_not: Callable[[], str] | None = None  # in place of the owner's explanation
    silent: bool = False  # when it does not apply, its key is passed on and nothing is explained
    footer: bool | Callable[[Owner], str] = False  # a function gives the label now, or "" for none
    palette: bool = True
    opens: bool = False  # it opens an editor or a dialog, so the keys that follow may be text

    def __post_init__(self) -> None:
        keymap.declare(self.name, self.keys.split())

    def binding(self) -> Binding:
        keys = ",".join(self.keys.split())
        return Binding(keys, f"act({self.name!r})", self.label, show=bool(self.footer), id=self.name)


class HasActions:
    """This mixin binds a widget's `ACTIONS`. It must stand before the Textual class among the bases."""

    ACTIONS: ClassVar[Sequence[Action[Any]]] = ()
    actions_by_name: ClassVar[Mapping[str, Action[Any]]] = {}  # with the inherited ones

    def __init_subclass__(cls, **options: Any) -> None:
        own = vars(cls).get("ACTIONS", ())
        cls.actions_by_name = {**cls.actions_by_name, **{action.name: action for action in own}}
        bindings = [*(action.binding() for action in own), *vars(cls).get("BINDINGS", ())]
        cls.BINDINGS = bindings  # type: ignore[attr-defined]
        super().__init_subclass__(**options)

    async def action_act(self, name: str) -> None:
        if isawaitable(pending := self.actions_by_name[name].run(self)):
            await pending

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Tell Textual whether a key works. None means that it is known but does not work now."""
        if action != "act":
            return True
        record = self.actions_by_name[str(parameters[0])]
        if record.when is None or record.when(self):
            return True
        return False if record.silent else None

    def explain(self, action: Action[Any]) -> None:
        """Say why an action does not apply now."""


def action_of(node: object, binding: Binding) -> Action[Any] | None:
    return node.actions_by_name.get(binding.id or "") if isinstance(node, HasActions) else None
