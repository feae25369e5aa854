"""This module knows whether search by meaning is on, and which model was fetched for it."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from memo_tui.index.database import Database
from memo_tui.model import Hint, Hinted, Refusal

if TYPE_CHECKING:
    from memo_tui.index.vectors import Vectors

Progress = Callable[[int, int], None]


class Switch:
    """Its files outlast a rebuild. Turning it off is a person's choice, so that is not kept in the cache."""

    def __init__(self, database: Database, data_dir: str, *, allowed: bool) -> None:
        cache_dir = os.path.dirname(database.path)
        self._fetched = os.path.join(cache_dir, "semantic.json")
        self._failed = os.path.join(cache_dir, "fetch-failed")
        self._turned_off = os.path.join(data_dir, "semantic-off")
        self._database = database
        self._allowed = allowed
        self._loaded: tuple[bytes | None, Vectors | None] = None, None
        self._loading = threading.Lock()
        self.closed = threading.Event()

    @property
    def is_on(self) -> bool:
        return self._allowed and not os.path.exists(self._turned_off)

    def has_model(self) -> bool:
        """Whether it is on and a model was fetched. This loads nothing."""
        return self._setting() is not None

    def can_read(self, text: str) -> bool:
        """Whether the model knows the text's script. To one for English, all Chinese texts look alike."""
        is_latin = all(character < "\u0250" or not character.isalpha() for character in text)
        return is_latin or bool(self._chosen().get("other_scripts"))

    def vectors(self) -> Vectors | None:
        """Load the model, once. None when it is off, was not fetched or does not run."""
        setting = self._setting()
        with self._loading:
            if setting != self._loaded[0]:
                self._loaded = setting, self._load() if setting else None
            return self._loaded[1]

    def forget(self) -> None:
        if vectors := self._loaded[1]:
            vectors.forget()

    def describe(self) -> str:
        if not self.is_on:
            return "Search by meaning is off."
        if self.vectors():
            return f"Search by meaning is on, with {self._chosen().get('model')}."
        return Hinted("Searching by words only, since the model is missing", Hint.FETCH_MODEL)

    def turn_off(self) -> None:
        _write(self._turned_off, b"")

    def turn_on(self, model: str | None, progress: Progress | None) -> None:
        """A refusal leaves the choice as it was."""
        if not self._allowed:
            raise Refusal("config.toml turns search by meaning off; remove its `semantic` line first")
        self._fetch(model, progress)
        try:
            with suppress(FileNotFoundError, NotADirectoryError):
                os.unlink(self._turned_off)
        except OSError as error:
            raise Refusal(f"{self._turned_off} cannot be deleted ({error.strerror})") from error

    def lacks_model(self) -> bool:
        """Whether the model is wanted, may be fetched and is not here."""
        return self.is_on and os.environ.get("MEMO_FETCH") != "0" and not self._is_here()

    def fetch_if_wanted(self, progress: Progress | None) -> str | None:
        """Fetch the model unless it is off or here. Only the first failure gives a notice."""
        if not self.lacks_model():
            return None
        try:
            self._fetch(None, progress)
        except Refusal as refusal:
            if self.closed.is_set() or os.path.exists(self._failed):
                return None
            with suppress(Refusal):
                _write(self._failed, b"")
            return Hinted(f"Searching by words only. {refusal.message}", Hint.FETCH_MODEL)
        return None

    def _is_here(self) -> bool:
        return os.path.isfile(os.path.join(self._chosen().get("folder") or os.devnull, "tokenizer.json"))

    def _fetch(self, model: str | None, progress: Progress | None) -> None:
        import json

        from memo_tui.index import download

        model = model or self._chosen().get("model") or download.DEFAULT_MODEL
        folder = download.locate(model, progress, self.closed)
        vectors = self._open(folder)
        name = folder if os.path.isdir(os.path.expanduser(model)) else model
        chosen = {
            "model": name,
            "folder": folder,
            "other_scripts": "yes" * vectors.encoder.reads_other_scripts(),
        }
        _write(self._fetched, setting := json.dumps(chosen).encode())
        with suppress(OSError):
            os.unlink(self._failed)
        with self._loading:
            self._loaded = setting, vectors

    def _setting(self) -> bytes | None:
        return _read(self._fetched) if self.is_on else None

    def _chosen(self) -> dict[str, str]:
        import json

        try:
            return {key: str(value) for key, value in json.loads(_read(self._fetched) or b"{}").items()}
        except (ValueError, AttributeError):
            return {}

    def _load(self) -> Vectors | None:
        try:
            return self._open(self._chosen()["folder"])
        except (Refusal, KeyError, ImportError):
            return None

    def _open(self, folder: str) -> Vectors:
        from memo_tui.index.model_files import start_tokenizer

        tokenizer = start_tokenizer(folder)  # which takes as long as the imports below
        from memo_tui.index.encoder import Encoder
        from memo_tui.index.vectors import Vectors

        return Vectors(self._database, Encoder(folder, tokenizer, os.path.dirname(self._database.path)))


def _read(path: str) -> bytes | None:
    try:
        with open(path, "rb") as stream:
            return stream.read()
    except OSError:
        return None


def _write(path: str, content: bytes) -> None:
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(draft := f"{path}.{os.getpid()}", "wb") as stream:
            stream.write(content)
        os.replace(draft, path)
    except OSError as error:
        raise Refusal(f"{path} cannot be written ({error.strerror}); make its folder writable") from error
