"""Sentence vectors from MiniLM, run by ONNX Runtime, which starts far sooner than torch."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kxsite.engine.encoders.hub import HubModel

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

MODEL = HubModel(
    "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", ["tokenizer.json", "onnx/model.onnx"]
)
MAX_TOKENS = 256  # the model's own limit
BATCH = 32


class SentenceEncoder:
    name = MODEL.name
    dimensions = 384

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text."""
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        by_length = np.argsort([len(text) for text in texts])  # a batch is padded to its longest
        for start in range(0, len(texts), BATCH):
            rows = by_length[start : start + BATCH]
            vectors[rows] = self._summed_tokens([texts[row] for row in rows])
        # Mean pooling: a sum and a mean have the same direction.
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _summed_tokens(self, texts: list[str]) -> np.ndarray:
        encodings = self._tokenizer.encode_batch(texts)
        tokens = np.array([encoding.ids for encoding in encodings], np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], np.int64)
        inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": np.zeros_like(tokens)}
        (states,) = self._session.run(["last_hidden_state"], inputs)
        return np.einsum("btd,bt->bd", states, mask.astype(np.float32))

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.enable_truncation(MAX_TOKENS)
        tokenizer.enable_padding()
        return tokenizer

    @cached_property
    def _session(self) -> "InferenceSession":
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Its idle threads would otherwise keep every core busy after each query.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        return onnxruntime.InferenceSession(self.folder / "onnx/model.onnx", options, ["CPUExecutionProvider"])


_encoder = cache(SentenceEncoder)


def sentences(*, download: bool = False) -> SentenceEncoder:
    """This process's encoder, or EncoderUnavailable. Only a job should ask for a download."""
    return _encoder(MODEL.folder(download))
