"""Finding the embedding model: in a folder, in Hugging Face's cache, or by downloading it."""

import logging
import os
import re
import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import NamedTuple

from memtoad.errors import MemtoadError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# Whatever its owner publishes later, everyone gets the weights that were measured.
_REVISIONS = {DEFAULT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9"}
VARIABLE = "MEMTOAD_MODEL"
_LIBRARIES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_NAME = re.compile(r"\w+(?:[.-]\w+)*/\w+(?:[.-]\w+)*", re.ASCII)  # OWNER/MODEL
_LONGEST_NAME = 96  # the hub's own limit
_TOKENIZER = "tokenizer.json"
# The 8-bit weights are a quarter of the size, and rank as well.
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_NEEDED = f"{_TOKENIZER} and model.onnx (or onnx/model.onnx)"


class ModelFiles(NamedTuple):
    """The paths of a model's two files."""

    tokenizer: str
    weights: str


def require_extra() -> None:
    """Refuse when a library is missing, without the cost of importing any."""
    for name in _LIBRARIES:
        try:
            found = find_spec(name)
        except ImportError:
            found = None
        if found is None:
            raise no_extra(f"{name} is not installed")


def no_extra(cause: str) -> MemtoadError:
    """Explain how to get the libraries."""
    return MemtoadError(
        "no_extra",
        f"Search by meaning needs the extra memtoad[semantic] ({cause}). In Memtoad's clone, run "
        "`uv tool install --reinstall '.[semantic]'` or `pip install '.[semantic]'`; "
        "or search without --semantic.",
    )


def chosen(model: str | None = None) -> str:
    """Return the model that was asked for, as a folder or as a name on huggingface.co."""
    return os.path.expanduser(model or os.environ.get(VARIABLE) or DEFAULT_MODEL)


def on_disk(model: str) -> ModelFiles | None:
    """Return a model's files, or None when they have yet to be downloaded."""
    if os.path.isdir(model):
        if found := _pick(lambda name: os.path.abspath(os.path.join(model, name))):
            return found
        raise MemtoadError("bad_model", f"{model} is not a model's folder. It needs {_NEEDED}.")
    if len(model) > _LONGEST_NAME or not _NAME.fullmatch(model):
        raise MemtoadError(
            "bad_model",
            f"The model '{model[:200]}' is neither a folder nor a name like {DEFAULT_MODEL}. "
            f"Correct --model or {VARIABLE}.",
        )
    from huggingface_hub import try_to_load_from_cache

    def cached(revision: str | None) -> ModelFiles | None:
        return _pick(lambda name: try_to_load_from_cache(model, name, revision=revision))

    return cached(_REVISIONS.get(model)) or cached("main")  # the first release downloaded main


def obtain(model: str) -> ModelFiles:
    """Return a model's files. Only the first use of a name touches the network."""
    try:
        return on_disk(model) or _download(model)
    except ImportError as error:
        raise no_extra(str(error)) from None


def _download(model: str) -> ModelFiles:
    """The hub's client draws the progress bar, and only on a terminal."""
    from huggingface_hub import errors, hf_hub_download

    def fetch(name: str) -> str | None:
        try:
            return hf_hub_download(model, name, revision=_REVISIONS.get(model))
        except errors.RemoteEntryNotFoundError:
            return None

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # one message, not one per retry
    if sys.stderr.isatty():  # without a network, the client retries in silence for a while
        print(f"Downloading {model} from huggingface.co, once.", file=sys.stderr)
    try:
        if found := _pick(fetch):
            return found
        cause = f"it lacks {_NEEDED}"
    except Exception as error:  # the client lets the errors of its HTTP library through
        cause = str(error.__cause__ or error).strip().partition("\n")[0][:200].rstrip(".")
    raise MemtoadError(
        "download_failed",
        f"Cannot download the model {model} from huggingface.co: {cause or 'no answer'}. "
        f"Check the name and the connection and try again, point --model or {VARIABLE} at a "
        f"local folder with {_NEEDED}, or search without --semantic.",
    )


def _pick(locate: Callable[[str], object]) -> ModelFiles | None:
    def first(*names: str) -> str | None:
        paths = map(locate, names)
        return next((p for p in paths if isinstance(p, str) and os.path.isfile(p)), None)

    if (tokenizer := first(_TOKENIZER)) and (weights := first(*_WEIGHTS)):
        return ModelFiles(tokenizer, weights)
    return None
