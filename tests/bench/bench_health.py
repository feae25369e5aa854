"""How well doctor finds repeats, contradictions and secrets, and how its time grows."""

import json
import shutil
import statistics
import time
from pathlib import Path

from memo_tui import Library, Refusal
from memo_tui.analysis.secrets.scan import find_secrets, mask
from tests.bench.harness import Row, as_installed, ratio_row, scratch_home, sentences
from tests.credentials import made_up
from tests.support import labelled, workspace_of, write


def run(options):
    yield from _secrets()
    yield from _growth()
    yield _growth_with_the_model()
    for mode, least, most in (("lexical", 16, 2), ("semantic", 26, 3)):
        with Library.open() as library:
            if mode == "semantic" and (cause := _turn_on_semantic(library)):
                yield Row("semantic", f"not measured: {cause}")
                return
            yield from _pairs(library, "pairs", mode, least, most)
            yield from _pairs(library, "pairs-hard", mode)
            yield _locomo(library, options.locomo, mode)


def _store(texts):
    write(Path.home() / ".claude/CLAUDE.md", "".join(f"- {text}\n" for text in texts))


def _turn_on_semantic(library):
    try:
        workspace_of(library).catalog.rebuild_index(semantic=True)
    except Refusal as refusal:
        return refusal.message
    return None


def _secrets():
    harmless = labelled("harmless")
    alarms = sum(bool(find_secrets(item["text"])) for item in harmless)
    yield Row("harmless texts called a secret", f"{alarms} of {len(harmless)}", "0", alarms == 0)
    cases = [case for seed in range(1000, 1040) for case in made_up(seed)]
    share = sum(secret[-8:] not in mask(text) for _, secret, text in cases) / len(cases)
    yield Row("made-up credentials masked", f"{share:.1%} of {len(cases):,}", "≥ 95%", share >= 0.95)


def _pairs(library, name, mode, least=None, most=None):
    """Each pair alone in a store, under two headings that narrow nothing, as `doctor` sees it."""
    outcomes = []
    for pair in labelled(name):
        write(Path.home() / ".claude/CLAUDE.md", f"# Notes\n- {pair['a']}\n\n# Rules\n- {pair['b']}\n")
        kinds = {finding.kind for finding in library.doctor()} & {"duplicate", "conflict", "overlap"}
        outcomes.append((pair["label"], kinds))
    alike = [(label, kinds) for label, kinds in outcomes if label != "distinct"]
    distinct = [kinds for label, kinds in outcomes if label == "distinct"]
    right, alarms = (
        sum(kinds == {label} for label, kinds in alike),
        sum(bool(k - {"overlap"}) for k in distinct),
    )
    met = right + sum(kinds == {"overlap"} for _, kinds in alike)
    yield Row(f"{name}, {mode}: claimed with the right kind", f"{right} of {len(alike)}")
    found = Row(f"{name}, {mode}: claimed or asked", f"{met} of {len(alike)}")
    false = Row(f"{name}, {mode}: distinct pairs claimed", f"{alarms} of {len(distinct)}")
    yield found._replace(target=f"≥ {least}", met=met >= least) if least else found
    yield false._replace(target=f"≤ {most}", met=alarms <= most) if most else false
    yield Row(f"{name}, {mode}: distinct pairs asked", f"{distinct.count({'overlap'})} of {len(distinct)}")


def _locomo(library, path, mode):
    name = f"LoCoMo without dates, {mode}: conflicts per 1,000"
    if not path:
        return Row(name, "not measured: give --locomo PATH")
    kinds, total = [], 0
    for line in Path(path).read_text("utf-8").splitlines():
        texts = [memory["text"] for memory in json.loads(line)["memories"]]
        _store(texts)
        total += len(texts)
        kinds += [finding.kind for finding in library.doctor()]
    conflicts, duplicates = (1000 * kinds.count(kind) / total for kind in ("conflict", "duplicate"))
    return Row(name, f"{conflicts:.1f} (and {duplicates:.1f} duplicates)", "≤ 5", conflicts <= 5)


def _growth():
    """On lasting memories, since logs are never compared. One in a hundred is a repeat."""
    seconds = {}
    for count in (10_000, 100_000):
        texts = sentences(count - count // 100)
        _store(texts + [f"Always {text.lower()}." for text in texts[: count // 100]])
        with Library.open(live=True) as library:
            workspace_of(library).catalog.refresh()
            start = time.process_time()
            repeats = sum(finding.kind == "duplicate" for finding in library.doctor())
            seconds[count] = time.process_time() - start
            yield Row(f"planted repeats found among {count:,}", f"{repeats:,} of {count // 100:,}")
            if count == 100_000:
                again = _cpu_seconds(library.doctor)
                yield Row("doctor again in the same process, 100,000", f"{again:.1f} s of CPU")
                times = [
                    _cpu_seconds(workspace_of(library).health.related, entry)
                    for entry in library.entries(limit=30)
                ]
                yield Row("related, 100,000 entries", f"{statistics.median(times) * 1000:.0f} ms of CPU")
    yield ratio_row(
        "doctor, 100,000 entries against 10,000", seconds[100_000], seconds[10_000], 15, "s of CPU"
    )
    shutil.rmtree(Path.home() / ".claude")


def _growth_with_the_model():
    """At sizes that take less than a minute to embed."""
    seconds = []
    for count in (50, 500, 5_000):  # the first pays for the imports
        with scratch_home():
            _store(sentences(count))
            as_installed()
            with Library.open() as library:
                seconds.append(_cpu_seconds(library.doctor))
    return ratio_row(
        "doctor with the model, 5,000 entries against 500", seconds[2], seconds[1], 15, "s of CPU"
    )


def _cpu_seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start
