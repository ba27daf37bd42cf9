"""A search of a dataset with everything that is live for it. The page and the API both come here."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from django.conf import settings

from kxsite.collections.builds import NotReadyError
from kxsite.engine.formats.images import query_photo
from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.classifiers.model_set import AUTO
from rdfsearch.engine.features.clues import Clue
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.learning.descriptions import Description
from rdfsearch.engine.query.sentence import Sentence, understand
from rdfsearch.engine.ranking.photo_prior import PhotoPrior
from rdfsearch.engine.ranking.search import Answer, answer
from rdfsearch.engine.ranking.text_score import EntityEmbeddings
from rdfsearch.engine.transfer.rerank import in_words, reranked
from rdfsearch.models import Dataset
from rdfsearch.services.builds import EMBEDDINGS, LESSONS, RERANKER, live_models


def search_dataset(
    dataset: Dataset,
    index: DatasetIndex,
    clues: Sequence[Clue],
    text: str | Sentence,
    limit: int,
    model: Classifier | None = None,
    photo_prior: PhotoPrior | None = None,
) -> Answer:
    sentence = understand(index, text) if isinstance(text, str) else text
    description, model = Description(list(clues), sentence, photo_prior), model or live_models(dataset, index)[AUTO]
    learnt = None
    if (lessons := LESSONS.load(dataset)) and lessons.model == model.name:
        index, learnt = lessons.refitted(index), lessons.log_odds(index, description)
    if not sentence.text or (stage := RERANKER.load(dataset)) is None:
        return first_stage(dataset, index, description, limit, model, learnt)
    found = first_stage(dataset, index, description, max(limit, stage.candidates), model, learnt)
    return reranked(index, stage, in_words(index, clues, sentence), found, limit)


def first_stage(
    dataset: Dataset,
    index: DatasetIndex,
    description: Description,
    limit: int,
    model: Classifier,
    learnt: np.ndarray | None = None,
) -> Answer:
    sentence, cosines = description.sentence, _cosines(dataset, description.sentence)
    return answer(index, description.given, sentence, limit, model, cosines, description.photo_prior, learnt=learnt)


def has_photo_search(dataset: Dataset) -> bool:
    return _photo_embeddings(dataset) is not None


def photo_prior_of(dataset: Dataset, photo: bytes) -> PhotoPrior:
    """Raises `PhotoError`, or `NotReadyError` where there is nothing to compare the photo with."""
    from kxsite.engine import encoders

    with query_photo(photo) as image, suppress(encoders.EncoderUnavailable):
        if embeddings := _photo_embeddings(dataset):
            assert embeddings.labels is not None and embeddings.pictured is not None
            vector = encoders.pictures().images([image])[0]
            return PhotoPrior.of(embeddings.labels @ vector, embeddings.pictured, embeddings.pictures @ vector)
    raise NotReadyError(dataset, f"{dataset} cannot recognise photos at present. Describe what you see instead.")


def what_is_missing(dataset: Dataset) -> str:
    """What a search by words has to do without for now, for a visitor."""
    if settings.PRETRAINED and dataset.embeddings:
        return ""
    return "Words are matched as they are written: the model that compares meanings is not in use for this dataset."


def _photo_embeddings(dataset: Dataset) -> EntityEmbeddings | None:
    embeddings = EMBEDDINGS.load(dataset) if settings.PRETRAINED else None
    return embeddings if embeddings and embeddings.labels is not None else None


def _cosines(dataset: Dataset, sentence: Sentence) -> np.ndarray | None:
    """Nonsense is near something in any vector space, so it is never encoded.

    Nor is a sentence that became clues entirely: its vector could only lift an entity that conflicts with them.
    """
    has_words = sentence.makes_sense and sentence.wanted and (sentence.rest or not sentence.clues)
    if not (settings.PRETRAINED and has_words and (embeddings := EMBEDDINGS.load(dataset))):
        return None
    from kxsite.engine import encoders

    try:
        return embeddings.texts @ encoders.sentences().texts([sentence.wanted])[0]
    except encoders.EncoderUnavailable:
        return None
