"""This module fetches an embedding model from Hugging Face, which is the index's only use of the network."""

import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any

from memo_tui.index.encoder import GRAPHS
from memo_tui.index.model_files import TOKENIZER
from memo_tui.model import Hint, Refusal

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_TICK_SECONDS = 0.1

Progress = Callable[[int, int], None]


def locate(model: str, progress: Progress | None = None, stop: threading.Event | None = None) -> str:
    """The folder that holds a model: the one given, or else its download. `progress` counts bytes."""
    folder = os.path.abspath(os.path.expanduser(model))
    if os.path.isdir(folder):
        return folder
    if model.startswith((".", "~")) or os.path.isabs(model):
        raise Refusal(f"{model} is not a folder, nor a name such as {DEFAULT_MODEL}", hint=Hint.CHOOSE_MODEL)
    outcome: Future[str] = Future()
    counts = [0, 0]

    def fetch() -> None:
        try:
            outcome.set_result(_fetch(model, counts))
        except Exception as error:  # whatever the hub's HTTP client raises
            outcome.set_exception(error)

    # A download cannot be interrupted, so it gets a thread that does not keep the program from ending.
    threading.Thread(target=fetch, name="download", daemon=True).start()
    while not wait([outcome], _TICK_SECONDS).done:
        if stop and stop.is_set():
            raise Refusal(f"Fetching the model {model} was stopped")
        if progress and counts[1]:
            progress(*counts)
    if error := outcome.exception():
        raise Refusal(f"The model {model} could not be fetched from Hugging Face") from error
    return outcome.result()


def _fetch(model: str, counts: list[int]) -> str:
    folder = _file(model, TOKENIZER, [0, 0])[: -len(TOKENIZER) - 1]
    for graph in GRAPHS:
        with suppress(OSError):
            _file(model, graph, counts)
            return folder
    raise FileNotFoundError("no ONNX file")


def _file(model: str, name: str, counts: list[int]) -> str:
    """Fetch one file of a model unless it is here already. `counts` gets the bytes done and in all."""
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    if isinstance(path := try_to_load_from_cache(model, name), str):
        return path
    from huggingface_hub.utils.tqdm import tqdm

    class Counter(tqdm):
        """Stands in for the hub's progress bar, which would be drawn over the app."""

        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(disable=True)  # type: ignore[no-untyped-call]
            counts[:] = initial, total or 0

        def update(self, n: float | None = 1) -> None:
            counts[0] += int(n or 0)

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)  # and so would its remarks on retries
    try:
        return str(hf_hub_download(model, name, tqdm_class=Counter))
    except errors.EntryNotFoundError as error:
        raise FileNotFoundError(name) from error
