"""Every parser on damaged input: seeded and quick, and with MEMO_SOAK=1 also guided by coverage."""

import os
import random
import re
import subprocess
import sys

import pytest

from tests.fuzz.catalogue import TARGETS, prepare
from tests.fuzz.mutating import mutated
from tests.support import TESTS

SOAK = bool(os.environ.get("MEMO_SOAK"))
SECONDS = int(os.environ.get("MEMO_FUZZ_SECONDS", "20"))  # for each target, guided by coverage
TIMES = int(
    os.environ.get("MEMO_FUZZ_TIMES", "10" if SOAK else "1")
)  # as many damaged samples as `make test`


@pytest.fixture(params=TARGETS)
def name(request, project, monkeypatch):
    monkeypatch.setenv("MEMO_DEBUG", "1")  # or a fault would be contained as a problem of the file
    prepare()
    return request.param


def test_damaged_samples(name, record_property):
    check, samples, runs = TARGETS[name]
    chance, samples = random.Random(name), samples()
    record_property("fuzz targets", 1)
    record_property("fuzz runs on damaged samples", runs := runs * TIMES)
    for _ in range(runs):
        data = mutated(chance.choice(samples), chance)
        try:
            check(data)
        except Exception as error:
            error.add_note(f"The input was {data!r}")
            raise


@pytest.mark.skipif(not SOAK, reason="`make soak` runs it")
@pytest.mark.timeout(SECONDS + 600)
def test_guided_by_coverage(name, tmp_path, record_property):
    pytest.importorskip("atheris")
    (corpus := tmp_path / "corpus").mkdir()
    flags = [f"-max_total_time={SECONDS}", "-max_len=16384", "-timeout=30", f"-artifact_prefix={tmp_path}/"]
    done = subprocess.run(
        [sys.executable, "-m", "tests.fuzz.guided", name, corpus, *flags],
        env=os.environ | {"PYTHONPATH": str(TESTS.parent)},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    record_property("fuzz runs guided by coverage", int(re.search(r"Done (\d+) runs", done.stderr)[1]))
