"""Vectors from SigLIP, which puts pictures and the texts that describe them in one space."""

import shutil
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from kxsite.engine.encoders.hub import HubModel
from kxsite.engine.encoders.runtime import QuantizedModel, unit_vectors

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MODEL = HubModel(
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    ["config.json", "tokenizer.json", "model.safetensors"],
)
SIDE, PATCH_SIDE = 224, 16
TOKENS = 64  # the model reads a text's vector at the last position, so every text is padded to this length
COSINE_LOG_ODDS = 117.0  # the model's own scale, from the cosine of a text and a picture to log odds


class PictureEncoder:
    """On the CPU. An import loads only the vision tower, and a search by words only the other."""

    name = MODEL.name
    dimensions = 768

    def __init__(self, folder: Path, in_job: bool) -> None:
        self.folder = folder
        self._text = QuantizedModel(f"siglip-{MODEL.revision}", "text.onnx", self._convert, in_job)
        self._vision = QuantizedModel(f"siglip-{MODEL.revision}", "vision.onnx", self._convert, in_job)

    def images(self, images: Sequence[Image.Image]) -> np.ndarray:
        """A unit vector for each RGB picture."""
        return unit_vectors(lambda image: self._vision.run(patches=_patches(image)), images, self.dimensions)

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text."""
        return unit_vectors(lambda tokens: self._text.run(tokens=tokens), self._tokens(texts), self.dimensions)

    def knows(self, word: str) -> bool:
        """Whether a lower-case word is common enough on the web to have a token of its own, as "selfie" is."""
        return self._tokenizer.token_to_id(f"▁{word}") is not None

    def _convert(self, target: Path) -> None:
        """Both towers at once, so that the import that needs one spares the first search the other."""
        from kxsite.engine.encoders import siglip_towers

        siglip_towers.write_text_tower(self.folder / "model.safetensors", target / "text.onnx")
        siglip_towers.write_vision_tower(self.folder / "model.safetensors", target / "vision.onnx")

    def _tokens(self, texts: Sequence[str]) -> np.ndarray:
        return np.array([self._tokenizer.encode(text).ids for text in texts], np.int64).reshape(-1, TOKENS)

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.enable_truncation(TOKENS)
        tokenizer.enable_padding(length=TOKENS, pad_token="</s>", pad_id=tokenizer.token_to_id("</s>"))
        return tokenizer


class TorchPictureEncoder(PictureEncoder):
    """The model as published, for a GPU."""

    def __init__(self, folder: Path, device: str) -> None:
        import transformers

        super().__init__(folder, in_job=True)
        transformers.logging.disable_progress_bar()
        self._model: Any = transformers.SiglipModel.from_pretrained(folder, use_safetensors=True)
        self._model.to(device)

    def images(self, images: Sequence[Image.Image]) -> np.ndarray:
        return self._run(self._model.vision_model, np.array([_pixels(image) for image in images]))

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        return self._run(self._model.text_model, self._tokens(texts))

    def _run(self, tower: Any, inputs: np.ndarray) -> np.ndarray:
        import torch

        if not len(inputs):
            return np.zeros((0, self.dimensions), np.float32)
        with torch.inference_mode():
            vectors = tower(torch.from_numpy(inputs).to(self._model.device)).pooler_output
            return torch.nn.functional.normalize(vectors).cpu().numpy()


def _pixels(image: Image.Image) -> np.ndarray:
    """By channel, row and column. transformers' own preprocessor needs torchvision, and does no more than this."""
    square = np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BICUBIC), np.float32)
    return square.transpose(2, 0, 1) / 127.5 - 1


def _patches(image: Image.Image) -> np.ndarray:
    across = SIDE // PATCH_SIDE
    grid = _pixels(image).reshape(3, across, PATCH_SIDE, across, PATCH_SIDE)
    return grid.transpose(1, 3, 0, 2, 4).reshape(across * across, -1)


def _has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):  # torch takes seconds to import
        return False
    import torch

    return torch.cuda.is_available()


_on_cpu, _on_gpu = cache(PictureEncoder), cache(TorchPictureEncoder)


def pictures(*, in_job: bool = False) -> PictureEncoder:
    """This process's encoder, or EncoderUnavailable. Only a job downloads the model, or uses a GPU."""
    folder = MODEL.folder(download=in_job)
    return _on_gpu(folder, "cuda") if in_job and _has_gpu() else _on_cpu(folder, in_job)
