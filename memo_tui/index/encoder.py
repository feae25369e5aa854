"""This module runs a sentence embedder that is stored as an ONNX graph and a tokenizer."""

import atexit
import os
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memo_tui.index.model_files import TOKENIZER, open_session
from memo_tui.model import Hint, Refusal

MAX_TOKENS = 256
# The 8-bit form is a quarter of the download and three times as fast.
GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_LARGE = 3.3  # the mean of a normal distribution beyond one deviation, over its mean within

Floats = NDArray[np.float32]

# A background thread that is inside the runtime when Python ends aborts the process, so the end waits for it.
_in_runtime = threading.RLock()
atexit.register(_in_runtime.acquire)


class Encoder:
    def __init__(self, folder: str, tokenizer: Callable[[], Any], cache_dir: str) -> None:
        graph = next(filter(os.path.isfile, (os.path.join(folder, name) for name in GRAPHS)), None)
        if graph is None or not os.path.isfile(os.path.join(folder, TOKENIZER)):
            raise Refusal(f"{folder} holds no model; it needs {TOKENIZER} and model.onnx")
        self.name = ascii((graph, os.path.getsize(graph), os.path.getmtime(graph)))
        try:
            with _in_runtime:
                self._session = open_session(graph, self.name, cache_dir)
                self._tokenizer = tokenizer()
                self._inputs = [given.name for given in self._session.get_inputs()]
                self.size = self.states(self.tokens("")).shape[1]
        except Exception as error:  # neither library has a class for its errors
            cause = str(error).partition("\n")[0][:120]
            raise Refusal(f"The model in {folder} does not run ({cause})", hint=Hint.CHOOSE_MODEL) from error

    def tokens(self, text: str, limit: int = MAX_TOKENS) -> list[int]:
        """Token ids, with the model's marks at both ends."""
        clean = text[: limit * 12].encode("utf-8", "replace").decode()
        with _in_runtime:
            encoded = self._tokenizer.encode(clean, encode_special_tokens=True, padding=None, truncation=None)
        ids = list(encoded.ids)
        return ids if len(ids) <= limit else ids[: limit - 1] + ids[-1:]

    def is_word(self, word: str) -> bool:
        """Whether the model's vocabulary has it whole, as it has most right spellings."""
        return word.isascii() and len(self.tokens(word)) == len(self.tokens("")) + 1

    def reads_other_scripts(self) -> bool:
        return self.tokens("备") != self.tokens("份")  # else both are its token for the unknown

    def states(self, tokens: list[int]) -> Floats:
        """A vector for each token. Texts go one at a time: in a batch, an 8-bit model lets them interact."""
        ids = np.array([tokens], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        with _in_runtime:
            output = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        return np.atleast_2d(output[0]).astype(np.float32)


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    scaled: Floats = vectors / np.maximum(lengths, 1e-9)
    return scaled


def sketch(states: Floats) -> bytes:
    """Two bits for each number of a text's token vectors: its sign, and whether it is large."""
    large = np.abs(unit(states)) > states.shape[1] ** -0.5
    return np.packbits(np.stack([states > 0, large], axis=1)).tobytes()


def from_sketch(data: bytes, size: int) -> Floats:
    """The token vectors again, nearly, and of unit length."""
    bits = np.unpackbits(np.frombuffer(data, dtype=np.uint8), count=len(data) * 4 // size * size * 2)
    planes = bits.reshape(-1, 2, size).astype(np.float32)
    return unit((planes[:, 0] * 2 - 1) * (1 + (_LARGE - 1) * planes[:, 1]))
