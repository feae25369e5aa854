"""Whether semantic search is on. The setting lies beside the index, so that it outlasts a rebuild."""

from __future__ import annotations

import os
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from memo_tui.index.database import Database
from memo_tui.model import Hint, Hinted, Refusal, reworded

if TYPE_CHECKING:
    from memo_tui.index.semantic import Semantic

_NO_EXTRA = 'Semantic search needs an extra; install memo-tui again from your clone, as ".[semantic]"'


class Switch:
    def __init__(self, folder: str, database: Database) -> None:
        self._path = os.path.join(folder, "semantic.json")
        self._database = database
        self._loaded: tuple[bytes | None, Semantic | None] = None, None
        self._fault = ""
        self._loading = threading.Lock()

    def semantic(self) -> Semantic | None:
        """None when it is off or cannot run."""
        try:
            with open(self._path, "rb") as stream:
                setting = stream.read()
        except OSError:
            setting = None
        with self._loading:
            if setting != self._loaded[0]:
                self.stop()
                self._loaded = setting, self._load(setting)
            return self._loaded[1]

    def stop(self) -> None:
        if semantic := self._loaded[1]:
            semantic.stop()

    def describe(self) -> str:
        if semantic := self.semantic():
            return f"Semantic search is on, with {semantic.model}."
        if self._loaded[0] is None:
            return "Semantic search is off."
        return reworded(self._fault, f"Searching by words only. {self._fault}")

    def turn_off(self) -> None:
        try:
            with suppress(FileNotFoundError, NotADirectoryError):
                os.unlink(self._path)
        except OSError as error:
            raise Refusal(f"{self._path} cannot be deleted ({error.strerror}); make it writable") from error

    def turn_on(self, model: str | None) -> None:
        """Fetch the model, which is the only use of the network. A refusal leaves the setting as it was."""
        import json

        try:
            from memo_tui.index import models
            from memo_tui.index.semantic import Semantic

            model = model or self._chosen_before() or models.DEFAULT_MODEL
            chosen = {"model": model, "folder": models.locate(model)}
            if os.path.isdir(os.path.expanduser(model)):
                chosen["model"] = chosen["folder"]
            setting = json.dumps(chosen).encode()
            semantic = Semantic(self._database, setting)
        except ImportError as error:
            raise Refusal(_NO_EXTRA) from error
        try:
            os.makedirs(os.path.dirname(self._path), mode=0o700, exist_ok=True)
            with open(draft := f"{self._path}.{os.getpid()}", "wb") as stream:
                stream.write(setting)
            os.replace(draft, self._path)
        except OSError as error:
            way_out = "make the cache folder writable"
            raise Refusal(f"{self._path} cannot be written ({error.strerror}); {way_out}") from error
        self.stop()
        self._loaded = setting, semantic

    def _chosen_before(self) -> str | None:
        semantic = self.semantic()
        return semantic.model if semantic else None

    def _load(self, setting: bytes | None) -> Semantic | None:
        if setting is None:
            return None
        try:
            from memo_tui.index.semantic import Semantic

            return Semantic(self._database, setting)
        except ImportError:
            self._fault = _NO_EXTRA
        except (Refusal, ValueError, KeyError, TypeError):
            self._fault = Hinted("The model is gone or damaged", Hint.FETCH_MODEL)
        return None
