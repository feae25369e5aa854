"""`[keys]` in config.toml gives actions other keys, and a fault in it spoils nothing else."""

import re
import string

import pytest

from memo_tui.cli import main
from memo_tui.config import load_environment
from memo_tui.stores import disabled_sources
from memo_tui.tui import keymap
from memo_tui.tui.rebinding import checked, key_named
from tests.support import write
from tests.tui.driving import running


def configure(home, text):
    write(home / ".config/memo-tui/config.toml", text)


@pytest.mark.parametrize(
    ("written", "key"),
    [
        ("V", "V"),
        ("shift+v", "V"),
        ("Ctrl+G", "ctrl+g"),
        ("^g", "ctrl+g"),
        ("^", "circumflex_accent"),
        (",", "comma"),
        ("-", "minus"),
        ("minus", "minus"),
        ("F2", "f2"),
        ("shift+ctrl+←", "ctrl+shift+left"),
        ("é", "é"),
    ],
)
def test_a_key_is_written_as_people_or_the_help_write_it(written, key):
    assert checked({"accept": [written]}) == ({"accept": (key,)}, [])


@pytest.mark.parametrize(
    ("wanted", "said"),
    [
        ({"acept": ["v"]}, "keys.acept is ignored: there is no such action; did you mean accept?"),
        ({"accept": ["vv"]}, "'vv' is no key"),
        ({"accept": [""]}, "'' is no key"),
        ({"accept": ["a,b"]}, "'a,b' is no key"),
        ({"accept": ["hyper+v"]}, "is no key"),
        ({"accept": ["\x1b"]}, "is no key"),
        ({"accept": ["shift+1"]}, "write the sign that it types"),
        ({"accept": ["d"]}, "keys.accept is ignored: d is also the key of decline in Review"),
        ({"accept": ["esc"]}, "also the key of back"),
        ({"accept": ["ctrl+i"]}, "tab is also the key of next_pane"),
        ({"undo": ["b"]}, "b is also the key of"),
        ({"save": ["s"]}, "s is needed for typing in the editor"),
        ({"save": ["space"]}, "needed for typing"),
        ({"save": [" "]}, "space is needed for typing"),
        ({"clear_search": ["ctrl+w"]}, "^w is needed for typing while searching"),
    ],
)
def test_a_faulty_line_is_named_and_the_others_apply(wanted, said):
    chosen, faults = checked({**wanted, "redo": ["f9"]})
    assert chosen == {"redo": ("f9",)}
    assert len(faults) == 1 and said in faults[0]


def test_every_sign_is_shown_as_itself():
    assert "".join(keymap.shown(key_named(sign)) for sign in string.punctuation) == string.punctuation


def test_an_action_that_falls_back_takes_its_keys_back():
    chosen, faults = checked({"accept": ["d"], "decline": ["u"]})
    assert not chosen and len(faults) == 2


@pytest.mark.parametrize("fault", ["copy = [v]", "copy = 5", "copy = []"])
def test_a_fault_among_the_keys_changes_no_other_setting(home, fault):
    configure(home, f'theme = "nord"\n[keys]\naccept = "v"\n{fault}\ndisabled = ["hermes"]\n')
    environment = load_environment()
    assert dict(environment.config.keys) == {"accept": ("v",)}
    assert environment.config.theme == "nord" and len(environment.config.problems) == 1
    assert disabled_sources(environment) == {"hermes"}


async def test_two_actions_swap_keys_and_the_footer_help_and_palette_follow(project, home):
    configure(home, '[keys]\naccept = ["d"]\ndecline = ["a"]\nundo = "-"\nshow_health = ["f3"]\n')
    async with running() as person:
        assert "d accept" in person.footer and "a decline" in person.footer
        assert "F3 Health" in person.lines[0]
        first = person.tab.current
        await person.press("a")
        assert "Declined" in person.status and "- to undo" in person.status
        await person.press("-")
        assert first.id in [entry.id for entry in person.library.waiting()]
        await person.press("?")
        assert re.search(r"\bd +Accept", person.screen)
        await person.press("escape", ":")
        await person.type("Undo your")
        assert re.search(r"Undo your last action +-", person.screen)


async def test_the_app_names_a_clash_and_keeps_the_usual_keys(project, home):
    configure(home, '[keys]\naccept = ["d"]\n')
    async with running() as person:
        await person.until(lambda: "d is also the key of decline" in person.status)
        assert "a accept" in person.footer and "d decline" in person.footer


def test_doctor_names_each_fault(home, capsys):
    configure(home, '[keys]\nacept = ["v"]\nundo = ["vv"]\nredo = ["f9"]\n')
    assert main(["doctor"]) == 1
    said = " ".join(capsys.readouterr().out.split())
    assert "did you mean accept?" in said and "'vv' is no key" in said and "redo" not in said
