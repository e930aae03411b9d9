"""Turning text into unit vectors, with a sentence-embedding model on ONNX Runtime."""

import os
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from typing import Any

from memtoad.errors import MemtoadError
from memtoad_tools.semantic.model_files import ModelFiles, no_extra

# Left alone, ONNX Runtime reports its use to Microsoft. It reads this as it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
try:
    import numpy as np
    from numpy.typing import NDArray
    from tokenizers import Tokenizer

    onnxruntime = import_module("onnxruntime")  # it has no type information
except ImportError as error:
    raise no_extra(str(error)) from None

Vectors = NDArray[np.float32]
_TOKEN_LIMIT = 256
_CHARACTER_LIMIT = 10 * _TOKEN_LIMIT


class Embedder:
    """A loaded model, safe to share between threads. `identity` changes when its files do."""

    def __init__(self, model: ModelFiles) -> None:
        self.identity = " ".join(f"{s.st_size}:{s.st_mtime_ns}" for s in map(os.stat, model))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # short texts go faster side by side than split up
        options.log_severity_level = 4  # only what is fatal
        try:
            tokenizer: Any = Tokenizer.from_file(model.tokenizer)
            self._tokenizer = _unbounded(tokenizer)
            self._session = onnxruntime.InferenceSession(
                model.weights, options, providers=["CPUExecutionProvider"]
            )
            self._inputs = [given.name for given in self._session.get_inputs()]
            self.width = len(self._vector("word " * _TOKEN_LIMIT))
        except Exception as error:  # neither library has a base class for its errors
            cause = str(error).partition("\n")[0][:200].rstrip(".")
            raise MemtoadError(
                "bad_model",
                f"Cannot load the model in {os.path.dirname(model.tokenizer)}: {cause}. Replace "
                "it with an ONNX sentence-embedding model; if it was downloaded, delete the "
                "model's folder from Hugging Face's cache and search again.",
            ) from None

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return one row for each text. In a batch, 8-bit models let texts affect one another."""
        return np.array([self._vector(text) for text in texts], dtype=np.float32)

    def _vector(self, text: str) -> Vectors:
        start = text[:_CHARACTER_LIMIT].encode(errors="replace").decode()  # no half characters
        ids = self._tokenizer.encode(start).ids
        del ids[_TOKEN_LIMIT - 1 : -1]  # the last token stays, as it marks the end
        row = np.array([ids], dtype=np.int64)
        known = {"input_ids": row, "attention_mask": np.ones_like(row)}
        feed = {name: known.get(name, np.zeros_like(row)) for name in self._inputs}
        output = self._session.run(None, feed)[0][0]
        vector = output.mean(axis=0) if output.ndim == 2 else output
        return np.asarray(vector / (np.linalg.norm(vector) or 1), dtype=np.float32)


def _unbounded(tokenizer: Any) -> Any:
    """Drop the padding and truncation that the file asks for. Tokenizers 1.0 changed how."""
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


@lru_cache(maxsize=1)
def load(model: ModelFiles) -> Embedder:
    """Return a model, loading it once in the life of a server."""
    return Embedder(model)
