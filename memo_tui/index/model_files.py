"""This module loads a model's two files, as quickly as a look-up needs them. It imports no numpy."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from zlib import crc32

TOKENIZER = "tokenizer.json"
_COPY = "model-"


def start_tokenizer(folder: str) -> Callable[[], Any]:
    """Load the tokenizer on a thread, and return what waits for it."""
    loaded = []

    def load() -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_file(os.path.join(folder, TOKENIZER)).compile()

    def attempt() -> None:
        with suppress(Exception):  # `wait` tries again, where the error can be raised
            loaded.append(load())

    def wait() -> Any:
        thread.join()
        return loaded[0] if loaded else load()

    thread = threading.Thread(target=attempt, name="tokenizer", daemon=False)  # Python must not end inside it
    thread.start()
    return wait


def open_session(graph: str, name: str, cache_dir: str) -> Any:
    """Open the graph from an optimised copy in the cache, which loads five times as fast."""
    import onnxruntime

    made_for = f"{name} {onnxruntime.__version__}"
    copy = os.path.join(cache_dir, f"{_COPY}{crc32(made_for.encode()):08x}.ort")
    with suppress(Exception):  # it is missing or damaged, and the runtime has no class for its errors
        return _session(copy, "ORT_DISABLE_ALL")
    draft = f"{copy}.{os.getpid()}.{threading.get_ident()}.ort"
    with suppress(Exception):  # without a cache, it is only slower
        _session(graph, "ORT_ENABLE_EXTENDED", draft)  # a higher level suits only this processor
        os.replace(draft, copy)
    with suppress(OSError):
        for item in os.scandir(cache_dir):
            if item.name.startswith(_COPY) and item.path != copy:
                os.unlink(item.path)
    with suppress(Exception):
        return _session(copy, "ORT_DISABLE_ALL")
    return _session(graph, "ORT_ENABLE_EXTENDED")


def _session(path: str, level: str, save_as: str = "") -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # texts are short, and idle threads would spin
    options.log_severity_level = 4
    options.graph_optimization_level = getattr(onnxruntime.GraphOptimizationLevel, level)
    options.optimized_model_filepath = save_as
    if path.endswith(".ort"):
        for setting in ("use_memory_mapped_ort_model", "use_ort_model_bytes_for_initializers"):
            options.add_session_config_entry(f"session.{setting}", "1")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
