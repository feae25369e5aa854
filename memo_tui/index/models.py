"""The embedding model: fetching it by name, and running it. Needs the `semantic` extra."""

import os
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from memo_tui.model import Hint, Refusal

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256
_TOKENIZER = "tokenizer.json"
# The 8-bit form is a quarter of the download and three times as fast.
_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")

Vectors = NDArray[np.float32]


def locate(model: str) -> str:
    """The folder that holds a model: the one given, or else its download from Hugging Face."""
    folder = os.path.abspath(os.path.expanduser(model))
    if os.path.isdir(folder):
        return folder
    if model.startswith((".", "~")) or os.path.isabs(model):
        raise Refusal(f"{model} is not a folder, nor a name such as {DEFAULT_MODEL}", hint=Hint.CHOOSE_MODEL)
    way_out = f"check the name and the network, or give a folder with {_TOKENIZER} and model.onnx"
    try:
        folder = _download(model, _TOKENIZER)
    except (OSError, ValueError) as error:
        raise Refusal(f"The model {model} could not be fetched; {way_out}") from error
    for graph in _GRAPHS:
        try:
            _download(model, graph)
        except (OSError, ValueError):
            continue
        return folder
    raise Refusal(f"No ONNX file of {model} could be fetched; {way_out}")


def _download(model: str, name: str) -> str:
    """Fetch one file of a model unless it is here already, and give the model's folder."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    path = try_to_load_from_cache(model, name)
    if not isinstance(path, str):
        try:
            path = str(hf_hub_download(model, name))
        except Exception as error:  # whatever its HTTP client raises
            raise OSError(str(error)) from error
    return path[: -len(name) - 1]


def load_tokenizer(folder: str) -> Callable[[str, int], list[int]]:
    """A function from a text and a limit to token ids, with the model's marks at both ends."""
    from tokenizers import Tokenizer

    compiled = Tokenizer.from_file(os.path.join(folder, _TOKENIZER)).compile()

    def tokens(text: str, limit: int) -> list[int]:
        clean = text[: limit * 12].encode("utf-8", "replace").decode()
        ids = list(compiled.encode(clean, encode_special_tokens=True, padding=None, truncation=None).ids)
        return ids if len(ids) <= limit else ids[: limit - 1] + ids[-1:]

    return tokens


class Encoder:
    def __init__(self, folder: str) -> None:
        import onnxruntime

        graph = next(filter(os.path.isfile, (os.path.join(folder, name) for name in _GRAPHS)), None)
        if graph is None or not os.path.isfile(os.path.join(folder, _TOKENIZER)):
            raise Refusal(f"{folder} holds no model; it needs {_TOKENIZER} and model.onnx")
        self.name = f"{graph} {os.path.getsize(graph)} {os.path.getmtime(graph)}"
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # texts are short, and idle threads would spin
        options.log_severity_level = 4
        try:
            self.tokens = load_tokenizer(folder)
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
            self._inputs = [given.name for given in self._session.get_inputs()]
            self.size = len(self.encode("memory"))
        except Exception as error:  # neither library has a class for its errors
            cause = str(error).partition("\n")[0][:120]
            raise Refusal(f"The model in {folder} does not run ({cause})", hint=Hint.CHOOSE_MODEL) from error

    def is_word(self, word: str) -> bool:
        """Whether the model's vocabulary has it whole, as it has most right spellings."""
        return word.isascii() and len(self.tokens(word, 8)) == len(self.tokens("", 8)) + 1

    def can_read(self, text: str) -> bool:
        """To a model for English, all texts in another script look alike."""
        if all(character < "\u0250" or not character.isalpha() for character in text):
            return True
        return self.tokens("备", 8) != self.tokens("份", 8)  # else both are its token for the unknown

    def encode(self, text: str) -> Vectors:
        """A unit vector. Texts go one at a time: in a batch, an 8-bit model lets them sway each other."""
        return unit(self.states(self.tokens(text, MAX_TOKENS)).mean(axis=0))

    def states(self, tokens: list[int]) -> Vectors:
        """A vector for each token, in its context."""
        ids = np.array([tokens], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        return np.atleast_2d(output[0]).astype(np.float32)


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
