"""Sentence vectors from MiniLM."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kxsite.engine.encoders.hub import HubModel
from kxsite.engine.encoders.runtime import QuantizedModel, unit_vectors

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MODEL = HubModel(
    "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", ["tokenizer.json", "onnx/model.onnx"]
)
MAX_TOKENS = 256  # the model's own limit


class SentenceEncoder:
    name = MODEL.name
    dimensions = 384

    def __init__(self, folder: Path, in_job: bool) -> None:
        self.folder = folder
        self._model = QuantizedModel(f"minilm-{MODEL.revision}", "model.onnx", self._convert, in_job)

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text."""
        return unit_vectors(self._mean_of_tokens, [self._tokenizer.encode(text).ids for text in texts], self.dimensions)

    def _mean_of_tokens(self, ids: list[int]) -> np.ndarray:
        tokens = np.array([ids], np.int64)
        states = self._model.run(input_ids=tokens, attention_mask=np.ones_like(tokens), token_type_ids=0 * tokens)
        return states[0].mean(axis=0)

    def _convert(self, target: Path) -> None:
        import onnx
        from onnxruntime.quantization import quant_utils, quantize_dynamic

        model = onnx.load(self.folder / "onnx/model.onnx")  # given a path, the quantizer would write beside it
        quant_utils.add_pre_process_metadata(model)  # or it warns of a step that the runtime takes by itself
        quantize_dynamic(model, target / "model.onnx", ["MatMul"], per_channel=True, reduce_range=True)

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.enable_truncation(MAX_TOKENS)
        tokenizer.no_padding()
        return tokenizer


_encoder = cache(SentenceEncoder)


def sentences(*, in_job: bool = False) -> SentenceEncoder:
    """This process's encoder, or EncoderUnavailable. Only a job downloads the model."""
    return _encoder(MODEL.folder(download=in_job), in_job)
