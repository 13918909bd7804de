"""The bundled networks with their outputs kept on disk, so that a second run costs little."""

import hashlib
import sqlite3

import numpy as np
from reference import answerer_on

from biosift.answers.models.network import Network
from biosift.answers.models.rerank import Reranker
from biosift.library.asking import Asker
from biosift.runtime.folder import ModelFolder
from biosift.runtime.model import Model


class CachedRunner:
    def __init__(self, folder, work, threads):
        self._model = Model.load(folder, threads=threads)
        self.vocabulary = self._model.vocabulary
        self._cache = sqlite3.connect(work / f"outputs-{folder.identity}.db", isolation_level=None)
        self._cache.execute("PRAGMA synchronous = OFF")
        self._cache.execute("CREATE TABLE IF NOT EXISTS outputs(key PRIMARY KEY, rows, data)")

    def run(self, windows):
        keys = [hashlib.sha256(window.ids.tobytes()).digest() for window in windows]
        new = {key: each for key, each in zip(keys, windows, strict=True) if not self._row(key)}
        outputs = zip(new, self._model.run(list(new.values())), strict=True)
        with self._cache:
            self._cache.execute("BEGIN")
            rows = [(key, len(output), output.tobytes()) for key, output in outputs]
            self._cache.executemany("INSERT INTO outputs VALUES (?, ?, ?)", rows)
        found = map(self._row, keys)
        return [np.frombuffer(data, np.float32).reshape(count, -1) for count, data in found]

    def _row(self, key):
        query = "SELECT rows, data FROM outputs WHERE key = ?"
        return self._cache.execute(query, (key,)).fetchone()


def cached_reranker(work, threads):
    folder = ModelFolder.open("rerank")
    return Reranker(Network(CachedRunner(folder, work, threads), folder.config.recipe, {}))


def cached_asker(work, threads):
    """Return an asker, and the answerer in it."""
    work.mkdir(parents=True, exist_ok=True)
    answerer = answerer_on(lambda folder: CachedRunner(folder, work, threads))
    return Asker(answerer, threads, "cpu", reranker=cached_reranker(work, threads)), answerer
