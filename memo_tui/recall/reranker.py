"""A cross-encoder: it reads a question and a memory together, and says how well one answers the other.

It is a small BERT, run with numpy straight from the weights that its authors publish.
"""

import json
import os
from collections.abc import Sequence

import numpy as np

from memo_tui.recall.models import Vectors, download, load_tokenizer

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
_QUESTION_TOKENS = 48
_TEXT_TOKENS = 96


def fetch() -> str:
    download(MODEL, "config.json")
    download(MODEL, "tokenizer.json")
    return download(MODEL, "model.safetensors")


class Reranker:
    def __init__(self, folder: str) -> None:
        with open(os.path.join(folder, "config.json"), encoding="utf-8") as stream:
            config = json.load(stream)
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._weights = _read_weights(os.path.join(folder, "model.safetensors"))
        self._tokens = load_tokenizer(folder)

    def scores(self, question: str, texts: Sequence[str]) -> list[float]:
        """Log-odds: above 0 for an answer, about -11 for a text that has nothing to do with it."""
        asked = self._tokens(question, _QUESTION_TOKENS)
        pairs = [asked + self._tokens(text, _TEXT_TOKENS)[1:] for text in texts]
        # All pairs lie end to end in one matrix, so that no work is spent on padding.
        ends = np.cumsum([len(pair) for pair in pairs])
        spans = [slice(end - len(pair), end) for pair, end in zip(pairs, ends, strict=True)]
        positions = np.concatenate([np.arange(len(pair)) for pair in pairs])
        states = self._weights["embeddings.word_embeddings.weight"][np.concatenate(pairs)]
        states += self._weights["embeddings.position_embeddings.weight"][positions]
        states += self._weights["embeddings.token_type_embeddings.weight"][(positions >= len(asked)) * 1]
        states = self._normalise("embeddings", states)
        for number in range(self._layers):
            states = self._layer(f"encoder.layer.{number}", states, spans, number == self._layers - 1)
        logits = self._dense("classifier", np.tanh(self._dense("pooler.dense", states)))
        return [float(logit) for logit in logits[:, 0]]

    def _layer(self, name: str, states: Vectors, spans: list[slice], last: bool) -> Vectors:
        keys, values = (self._split(f"{name}.attention.self.{part}", states) for part in ("key", "value"))
        asking = spans
        if last:  # only each pair's first token is read afterwards
            states = states[[span.start for span in spans]]
            asking = [slice(number, number + 1) for number in range(len(spans))]
        queries = self._split(f"{name}.attention.self.query", states)
        queries *= queries.shape[-1] ** -0.5
        mixed = []
        for own, span in zip(asking, spans, strict=True):
            attention = queries[:, own] @ keys[:, span].transpose(0, 2, 1)
            attention = np.exp(attention - attention.max(axis=-1, keepdims=True))
            mixed.append(attention @ values[:, span] / attention.sum(axis=-1, keepdims=True))
        joined = np.concatenate(mixed, axis=1).transpose(1, 0, 2).reshape(states.shape)
        states = states + self._dense(f"{name}.attention.output.dense", joined)
        states = self._normalise(f"{name}.attention.output", states)
        inner = _gelu(self._dense(f"{name}.intermediate.dense", states))
        return self._normalise(f"{name}.output", states + self._dense(f"{name}.output.dense", inner))

    def _split(self, name: str, states: Vectors) -> Vectors:
        """Projected, as (head, token, width)."""
        return self._dense(name, states).reshape(len(states), self._heads, -1).transpose(1, 0, 2)

    def _dense(self, name: str, states: Vectors) -> Vectors:
        product: Vectors = states @ self._weights[f"{name}.weight"].T
        product += self._weights[f"{name}.bias"]
        return product

    def _normalise(self, name: str, states: Vectors) -> Vectors:
        states -= states.mean(axis=-1, keepdims=True)
        states /= np.sqrt((states * states).mean(axis=-1, keepdims=True) + 1e-12)
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return states


def _gelu(values: Vectors) -> Vectors:
    """The usual approximation by tanh, worked in place."""
    gate = values * values
    gate *= 0.0356774
    gate += 0.7978846
    gate *= values
    np.tanh(gate, out=gate)
    gate += 1
    gate *= values
    gate *= 0.5
    return gate


def _read_weights(path: str) -> dict[str, Vectors]:
    """A safetensors file is a length, a JSON table of that length, and the arrays. They are mapped, not read."""
    data = np.asarray(np.memmap(path, dtype=np.uint8, mode="r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    weights = {}
    for name, about in json.loads(data[8:start].tobytes()).items():
        if about.get("dtype") == "F32":
            first, end = about["data_offsets"]
            array = data[start + first : start + end].view("<f4").reshape(about["shape"])
            weights[name.removeprefix("bert.")] = np.require(array, requirements="A")
    return weights
