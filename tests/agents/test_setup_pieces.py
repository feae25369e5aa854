import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memo_tui.agents.setup.json_text import JsonText
from memo_tui.agents.setup.pieces import Edit, JsonHook, JsonServer, TomlServer
from memo_tui.model import Refusal

SERVER = {"command": "/my bin/memo", "args": ["mcp"]}
HOOK = {"type": "command", "command": "'/my bin/memo' ingest || true"}
CODEX = {**SERVER, "env_vars": ["XDG_DATA_HOME"]}
GAPS = st.sampled_from(["", " ", "\n  ", "\r\n\t", ' // a "note", }\n', " /* ] , */ "])
OTHER_HOOK = {"hooks": [{"command": "notify // done"}]}
SETTINGS = st.fixed_dictionaries(
    {},
    optional={
        "url": st.text('/*"\\é,}', max_size=6),
        "mcpServers": st.sampled_from([{}, {"other": {"command": "x"}}]),
        "hooks": st.sampled_from([{}, {"Stop": []}, {"Stop": [OTHER_HOOK]}, {"Start": [OTHER_HOOK]}]),
        "last": st.sampled_from([1.5, None, [[]]]),
    },
)


def spelt(value, gap):
    if isinstance(value, dict):
        members = [f"{gap()}{json.dumps(k)}{gap()}:{spelt(v, gap)}" for k, v in value.items()]
        return f"{gap()}{{{','.join(members)}{gap()}}}{gap()}"
    if isinstance(value, list):
        return f"{gap()}[{','.join(spelt(item, gap) for item in value)}{gap()}]{gap()}"
    return gap() + json.dumps(value) + gap()


def changed(step, text, record=None):
    edit = Edit(text)
    step(edit, {} if record is None else record)
    return edit.text


@given(SETTINGS, st.data())
def test_json_gains_only_our_entries_and_gets_its_bytes_back(settings, data):
    original = spelt(settings, lambda: data.draw(GAPS))
    server, hook, records = JsonServer("", SERVER), JsonHook("", "Stop", HOOK), ({}, {})
    text = changed(hook.add, changed(server.add, original, records[0]), records[1])
    hooks = settings.get("hooks", {})
    assert JsonText(text).data == settings | {
        "mcpServers": settings.get("mcpServers", {}) | {"memo": SERVER},
        "hooks": hooks | {"Stop": [*hooks.get("Stop", []), {"hooks": [HOOK]}]},
    }
    assert changed(hook.add, changed(server.add, text)) == text
    assert changed(server.remove, changed(hook.remove, text, records[1]), records[0]) == original


@given(st.permutations(["a", "memo", "z"]), st.data())
def test_json_removal_from_any_place_keeps_the_rest(names, data):
    servers = {name: SERVER if name == "memo" else 1 for name in names}
    text = changed(JsonServer("", SERVER).remove, spelt({"mcpServers": servers}, lambda: data.draw(GAPS)))
    assert JsonText(text).data == {"mcpServers": {"a": 1, "z": 1}}


def test_json_follows_the_files_indentation_and_leaves_a_comment_on_its_line():
    text = changed(JsonServer("", {"command": "memo"}).add, '{\n\t"a": 1 // one\n}\n')
    assert (
        text
        == '{\n\t"a": 1, // one\n\t"mcpServers": {\n\t\t"memo": {\n\t\t\t"command": "memo"\n\t\t}\n\t}\n}\n'
    )


def test_a_hook_that_shares_a_group_goes_alone():
    text = json.dumps({"hooks": {"Stop": [{"hooks": [{"command": "x"}, HOOK]}]}})
    assert (
        changed(JsonHook("", "Stop", HOOK).remove, text)
        == '{"hooks": {"Stop": [{"hooks": [{"command": "x"}]}]}}'
    )


def test_a_moved_installation_updates_only_the_command():
    text = '{"mcpServers": {"memo": {"command": "/old/memo", "args": ["mcp"], "timeout": 5}}}'
    assert changed(JsonServer("", SERVER).add, text) == text.replace("/old/", "/my bin/")
    text = '[mcp_servers.memo]\n# mine\ncommand = "/old/memo"\nargs = ["mcp"]'
    updated = changed(TomlServer("", CODEX).add, text)
    assert tomllib.loads(updated) == {"mcp_servers": {"memo": CODEX}}
    assert "# mine" in updated


TOML_LINES = [
    "# it's [a",
    "",
    "a = '''\n[mcp_servers.memo]\n'''",
    'b = [\n  ["x#"], # ]\n]',
    "[mcp_servers.other]",
]


@given(st.lists(st.sampled_from(TOML_LINES), unique=True), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_toml_gains_one_table_and_gets_its_bytes_back(lines, newline, ended):
    original = ("\n".join(lines) + "\n" * ended).replace("\n", newline)
    server = TomlServer("", CODEX)
    text = changed(server.add, original)
    assert text.startswith(original)
    assert tomllib.loads(text)["mcp_servers"]["memo"] == CODEX
    assert changed(server.add, text) == text
    assert changed(server.remove, text) == original


def test_toml_removal_keeps_what_came_later():
    server = TomlServer("", CODEX)
    later = "\n[mcp_servers.memo.env]\nA = '1'\n\n# about tui\n[tui]\nx = 1\n"
    assert (
        changed(server.remove, changed(server.add, "a = 1\n") + later)
        == "a = 1\n\n# about tui\n[tui]\nx = 1\n"
    )


@pytest.mark.parametrize(
    ("piece", "text", "cause"),
    [
        (JsonServer("", SERVER), '{"a": 1,\n b}', "line 2"),
        (JsonServer("", SERVER), "[]", "not a JSON object"),
        (JsonServer("", SERVER), '{"a":' + "[" * 100_000, "nested"),
        (JsonServer("", SERVER), '{"mcpServers": null}', "not an object"),
        (JsonServer("", SERVER), '{"mcpServers": {"memo": {"command": "npx", "args": ["mcp"]}}}', "another"),
        (JsonHook("", "Stop", HOOK), '{"hooks": {"Stop": {}}}', "not a list"),
        (TomlServer("", CODEX), "a = ", "not valid TOML"),
        (TomlServer("", CODEX), "mcp_servers = {}", "tables"),
        (TomlServer("", CODEX), "[mcp_servers.memo]\nurl = 'x'", "another"),
    ],
    ids=range(9),
)
def test_refuses_what_it_does_not_understand(piece, text, cause):
    with pytest.raises(Refusal, match=cause):
        changed(piece.add, text)


def test_updating_a_toml_value_keeps_its_comments():
    text = (
        '[mcp_servers.memo]\ncommand = "/old#/memo" # pinned\nargs = ["mcp"]\n'
        'env_vars = [ # mine\n  "PROXY", # at work\n]\n'
    )
    updated = changed(TomlServer("", CODEX).add, text)
    assert tomllib.loads(updated)["mcp_servers"]["memo"] == CODEX | {"env_vars": ["PROXY", "XDG_DATA_HOME"]}
    assert [line.partition(" # ")[2] for line in updated.splitlines()] == [
        "",
        "pinned",
        "",
        "mine",
        "at work",
    ]
