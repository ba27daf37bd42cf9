"""Runs a model on the CPU with ONNX Runtime, which starts far sooner than torch and multiplies in 8 bits."""

import os
import shutil
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from kxsite.engine import user_cache
from kxsite.engine.encoders.hub import EncoderUnavailable

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

Input = TypeVar("Input")

FORMAT = 2  # raise this with any change to what a model is converted to
ALL_CORES = 0  # as ONNX Runtime takes it

# The runtime would report to Microsoft from the moment of its import, before any call could stop it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


class QuantizedModel:
    """One of the files that `convert` writes into a folder of this name, at its first use on this machine.

    A search spreads its one input over all cores. A job has an input for each core, which is quicker.
    """

    def __init__(self, name: str, file: str, convert: Callable[[Path], None], in_job: bool) -> None:
        self._name, self._file, self._convert, self._in_job = name, file, convert, in_job
        self._loading = threading.Lock()
        self._loaded: InferenceSession | None = None

    def run(self, **inputs: np.ndarray) -> np.ndarray:
        """The model's first output. Raises `EncoderUnavailable`."""
        with self._loading:
            if self._loaded is None:
                self._loaded = _session(self._converted(), threads=1 if self._in_job else ALL_CORES)
        return self._loaded.run(None, inputs)[0]

    def _converted(self) -> Path:
        made = partial(user_cache.made_once, f"{self._name}-{FORMAT}", self._convert)
        try:
            if not (made() / self._file).exists():  # cleaners of caches take files and leave their folders
                shutil.rmtree(made())
            return made() / self._file
        except OSError as error:
            raise EncoderUnavailable(f"A model could not be copied into the cache folder ({error})") from error


def unit_vectors(
    encode: Callable[[Input], np.ndarray], inputs: Sequence[Input] | np.ndarray, dimensions: int
) -> np.ndarray:
    """Each input is encoded alone. That is as quick as a batch on a CPU, and its rounding then depends on no other."""
    with ThreadPoolExecutor(_cores() if len(inputs) > 1 else 1) as pool:
        vectors = np.array(list(pool.map(encode, inputs)), np.float32).reshape(-1, dimensions)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _cores() -> int:
    from joblib import cpu_count  # it knows a container's share, but is too slow an import for a first search

    return cpu_count()


def _session(file: Path, threads: int) -> "InferenceSession":
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Its idle threads would otherwise keep every core busy after each query.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
