"""`make bench`: every `bench_*.py` here, or those named in ARGS. Each has `run(options) -> Iterable[Row]`."""

import argparse
import os
from importlib import import_module
from pathlib import Path

from tests.bench.harness import scratch_home

NAMES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))

parser = argparse.ArgumentParser(prog="make bench ARGS=")
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
parser.add_argument("--locomo", type=os.path.abspath, help="path of the LoCoMo file, which is not shipped")
options = parser.parse_args()
if unknown := set(options.names) - set(NAMES):
    parser.error(f"no benchmark named {', '.join(unknown)}; there are {', '.join(NAMES)}")
missed = 0
for name in options.names or NAMES:
    print(f"\n{name}", flush=True)
    with scratch_home():
        for row in import_module(f"tests.bench.bench_{name}").run(options):
            verdict = {True: "ok", False: "MISS", None: ""}[row.met]
            print(f"  {verdict:4} {row.name:58} {row.measured:44} {row.target}", flush=True)
            missed += row.met is False
print(f"\n{missed} missed")
raise SystemExit(bool(missed))
