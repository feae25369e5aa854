"""One target under atheris: `python -m tests.fuzz.guided NAME CORPUS [libFuzzer flags]`."""

import random
import sys
from pathlib import Path

import atheris

name, corpus, *flags = sys.argv[1:]
# Held open, so that modules that are imported on first use are instrumented too.
with atheris.instrument_imports(include=["memo_tui"], enable_loader_override=False):
    from tests.fuzz.catalogue import TARGETS
    from tests.fuzz.mutating import mutated

    def mutate(data, max_size, seed):
        return mutated(data, random.Random(seed))[:max_size] if seed % 2 else atheris.Mutate(data, max_size)

    for number, sample in enumerate(TARGETS[name].samples()):
        Path(corpus, f"sample-{number}").write_bytes(sample)
    atheris.Setup([sys.argv[0], corpus, *flags], TARGETS[name].check, custom_mutator=mutate)
    atheris.Fuzz()
