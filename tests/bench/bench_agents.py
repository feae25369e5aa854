"""The agents' side: finding preferences, a warm MCP recall, the hook's early exit, and a huge transcript."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

from memo_tui.analysis.classify.preferences import find_preferences
from memo_tui.config import own_folder
from tests.bench.bench_recall_speed import by_need, questions
from tests.bench.harness import FLOOR, MEMO, Row, as_installed, fill_vault, median_times, ratio_row
from tests.support import labelled, write

WARM_UP = 20
EMPTY_SERVER = """
from mcp.server import MCPServer
server = MCPServer("empty", log_level="WARNING")
@server.tool()
def empty() -> str:
    return ""
server.run()
"""
# A child's peak starts at its parent's size, so a small process stands between us and the one measured.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def run(options):
    as_installed()
    yield from _server_start()
    yield from _preferences()
    yield from _early_exit()
    yield from _huge_transcript(Path.home())
    texts = fill_vault(Path.home(), 10_000, 200)
    everyday = [item["query"] for item in labelled("queries") if item["kind"] in ("question", "paraphrase")]
    as_installed()
    stored = questions(texts, 180)
    yield _warm("questions that words answer", by_need(stored)[0])
    yield _warm("everyday questions, by meaning", everyday * 3)._replace(target="", met=None)
    write(Path(own_folder("config"), "config.toml"), "semantic = false\n")
    yield _warm("everyday questions, model off", everyday * 6)


def _warm(kind, asked):
    return ratio_row(f"warm MCP recall / an empty tool, {kind}", *anyio.run(_call_times, asked), 3)


def _server_start():
    """From starting the process to having its tools listed, which is what an agent waits for."""
    commands = ([MEMO, "mcp"], [sys.executable, "-c", EMPTY_SERVER])
    rounds = [[_until_listed(command) for command in commands] for _ in range(12)]
    times = map(statistics.median, zip(*rounds[1:], strict=True))
    yield ratio_row("MCP server, start to tools listed / a bare server", *times, 1.15)


def _until_listed(command):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        for message in (
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/list"},
        ):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            answer = "id" in message and json.loads(server.stdout.readline())["result"]
        if not answer["tools"]:
            raise RuntimeError(f"{command} has no tools")
        return (time.perf_counter() - start) * 1000


def _preferences():
    for name in ("turns", "turns-hard"):
        items = labelled(name)
        found = [item["label"] for item in items if find_preferences(item["text"])]
        precision = found.count("lasting") / len(found)
        recall = found.count("lasting") / sum(item["label"] == "lasting" for item in items)
        yield Row(f"{name}.jsonl, precision", f"{precision:.2f}", "≥ 0.75", precision >= 0.75)
        yield Row(f"{name}.jsonl, recall", f"{recall:.2f}", "≥ 0.55", recall >= 0.55)


def _early_exit():
    payload = json.dumps({"cwd": os.getcwd(), "last_assistant_message": "All tests pass. " * 200}).encode()
    times = median_times([MEMO, "ingest"], FLOOR, stdin=payload)
    yield ratio_row("memo ingest without a declaration / the import floor", *times, 1.5)


def _huge_transcript(home):
    def line(content):
        return json.dumps({"type": "user", "message": {"role": "user", "content": content}}) + "\n"

    def output(size):
        return line([{"type": "tool_result", "content": "x" * size}])

    path = home / ".claude/projects/-big/session.jsonl"
    path.parent.mkdir(parents=True)
    passing = [line(item["text"]) for item in labelled("turns") if item["label"] == "passing"]
    stretch = "".join(turn + output(20_000) for turn in passing)
    with path.open("w") as file:
        file.write(output(120_000_000))
        file.write(line([{"type": "image", "source": {"data": "x" * 7_000_000}}]))
        while file.tell() < 500_000_000:
            file.write(stretch)
        file.write(line("Never push to main."))
    start = time.perf_counter()
    command = [sys.executable, "-c", PEAK, MEMO, "suggest", "--json"]
    found, peak = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    seconds, megabytes = time.perf_counter() - start, int(peak) / 1e6
    path.unlink()
    met = megabytes < 100 and len(json.loads(found)) == 1
    yield Row(
        "memo suggest over 500 MB, peak memory", f"{megabytes:.0f} MB, in {seconds:.1f} s", "< 100 MB", met
    )


async def _call_times(asked):
    """Median milliseconds of a recall and of an empty tool, in turns, over whole questions."""
    ours = StdioServerParameters(command=MEMO, args=["mcp"], env=dict(os.environ))
    bare = StdioServerParameters(command=sys.executable, args=["-c", EMPTY_SERVER])
    recalls, empties = [], []
    async with Client(ours) as memo, Client(bare) as empty:
        for question in asked:
            recalls.append(await _timed(memo, "recall", {"query": question}))
            empties.append(await _timed(empty, "empty", {}))
    return statistics.median(recalls[WARM_UP:]), statistics.median(empties[WARM_UP:])


async def _timed(client, tool, arguments):
    start = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        raise RuntimeError(result.content)
    return (time.perf_counter() - start) * 1000
