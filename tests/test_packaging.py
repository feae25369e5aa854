import os
import subprocess
import sys
import zipfile

from tests.support import TESTS

ROOT = TESTS.parent
OPEN_THE_DEMO = """
import asyncio, memo_tui
from memo_tui.demo import demo_home
from memo_tui.tui.app import MemoApp
from memo_tui.workspace import Workspace

async def main():
    with demo_home() as project, Workspace.open(cwd=project, live=True) as workspace:
        async with MemoApp(workspace, demo=True).run_test() as pilot:
            print(memo_tui.__file__, *pilot.app.css_path, len(workspace.catalog.waiting()), sep="\\n")

asyncio.run(main())
"""


def test_the_wheel_opens_the_demo_with_its_own_styles_and_samples(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    installed = tmp_path / "installed"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed)
    environment = {**os.environ, "PYTHONPATH": str(installed)}
    done = subprocess.run(
        [sys.executable, "-c", OPEN_THE_DEMO], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    *paths, waiting = done.stdout.splitlines()
    assert waiting == "33" and len(paths) == 1 + len(list((ROOT / "styles").glob("*.tcss")))
    assert all(path.startswith(str(installed)) for path in paths)
    assert list(installed.rglob("SKILL.md"))
