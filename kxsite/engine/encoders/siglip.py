"""Vectors from SigLIP, which puts pictures and the texts that describe them in one space."""

import threading
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from kxsite.engine.encoders.hub import HubModel

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MODEL = HubModel(
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    ["config.json", "tokenizer.json", "model.safetensors"],
)
SIDE = 224
TOKENS = 64  # the model reads a text's vector at the last position, so every text is padded to this length
BATCH = 8
COSINE_LOG_ODDS = 117.0  # the model's own scale, from the cosine of a text and a picture to log odds


class PictureEncoder:
    name = MODEL.name
    dimensions = 768

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loading = threading.Lock()
        self._towers: dict[str, Any] = {}

    def images(self, images: Sequence[Image.Image]) -> np.ndarray:
        """A unit vector for each RGB picture."""
        # transformers' own preprocessor needs torchvision, and does no more than this.
        squares = [np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BICUBIC)) for image in images]
        pixels = np.array(squares, np.float32).reshape(-1, SIDE, SIDE, 3).transpose(0, 3, 1, 2)
        return self._run("SiglipVisionModel", pixels / 127.5 - 1)

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text."""
        encodings = self._tokenizer.encode_batch(list(texts))
        return self._run("SiglipTextModel", np.array([encoding.ids for encoding in encodings], np.int64))

    def knows(self, word: str) -> bool:
        """Whether a lower-case word is common enough on the web to have a token of its own, as "selfie" is."""
        return self._tokenizer.token_to_id(f"▁{word}") is not None

    def _run(self, kind: str, inputs: np.ndarray) -> np.ndarray:
        tower = self._tower(kind)
        import torch

        vectors = np.zeros((len(inputs), self.dimensions), np.float32)
        with torch.inference_mode():
            for start in range(0, len(inputs), BATCH):
                batch = torch.from_numpy(inputs[start : start + BATCH]).to(tower.device)
                vectors[start : start + BATCH] = tower(batch).pooler_output.cpu().numpy()
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _tower(self, kind: str) -> Any:
        """One half of the model. An import needs only the vision half, and a search by words only the other."""
        with self._loading:  # transformers changes global state while it loads
            if kind not in self._towers:
                import torch
                import transformers

                transformers.logging.set_verbosity_error()  # it would list the other half's weights as unexpected
                transformers.logging.disable_progress_bar()
                tower = getattr(transformers, kind).from_pretrained(self.folder, use_safetensors=True)
                self._towers[kind] = tower.to("cuda" if torch.cuda.is_available() else "cpu")
            return self._towers[kind]

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.enable_truncation(TOKENS)
        tokenizer.enable_padding(length=TOKENS, pad_token="</s>", pad_id=tokenizer.token_to_id("</s>"))
        return tokenizer


_encoder = cache(PictureEncoder)


def pictures(*, download: bool = False) -> PictureEncoder:
    """This process's encoder, or EncoderUnavailable. Only a job should ask for a download."""
    return _encoder(MODEL.folder(download))
