"""The job that gives entities sentence vectors. They are cached, so a later build encodes only what changed."""

import shutil

from django.conf import settings

from kxsite import encoders
from kxsite.encoders.cache import text_key
from kxsite.files import builds
from kxsite.jobs.running import JobError, Run
from rdfsearch import curating
from rdfsearch.catalogue import Catalogue
from rdfsearch.live import live_catalogue, live_meanings
from rdfsearch.models import Dataset
from rdfsearch.ranking.relevance import Meanings, profile
from rdfsearch.training import OvertakenError, giving_way

TEXTS_A_BATCH = 256
STAGE = "Reading the descriptions"


def encode(run: Run, dataset: Dataset) -> None:
    if not settings.PRETRAINED or (catalogue := live_catalogue(dataset)) is None or live_meanings(dataset):
        return
    try:
        _publish(run, dataset, _meanings(run, dataset, catalogue))
    except OvertakenError:
        curating.queue_encoding(dataset)
    except encoders.EncoderUnavailable as error:
        raise JobError(f"{error}. Until it can be, words are matched only as they are written.") from error
    finally:
        # Saving makes the folder of a dataset that was deleted meanwhile again.
        if not Dataset.objects.filter(key=dataset.key).exists():
            shutil.rmtree(dataset.folder, ignore_errors=True)


def _meanings(run: Run, dataset: Dataset, catalogue: Catalogue) -> Meanings:
    progress, cache = giving_way(run, dataset), encoders.VectorCache(dataset.folder / "vectors")
    progress("Fetching the model for sentences", 0)
    model = encoders.sentences(download=True)
    keys, texts = [], {}
    for entity in range(dataset.entity_count):
        progress(STAGE, 0)
        text = profile(catalogue, entity)
        keys.append(text_key(text))
        texts[keys[-1]] = text
    missing = sorted(cache.missing(model, keys), key=lambda key: len(texts[key]))  # a batch is padded to its longest
    for start in range(0, len(missing), TEXTS_A_BATCH):
        progress(STAGE, start / len(missing))
        batch = missing[start : start + TEXTS_A_BATCH]
        cache.put(model, batch, model.texts([texts[key] for key in batch]))
    return Meanings(cache.get(model, keys))


def _publish(run: Run, dataset: Dataset, meanings: Meanings) -> None:
    name = builds.write(dataset.meanings_folder, dataset.build_revision, meanings)
    with run.publishing():
        is_published = Dataset.objects.filter(pk=dataset.pk, build=dataset.build, meanings=dataset.meanings).update(
            meanings=name
        )
    if not is_published:
        shutil.rmtree(dataset.meanings_folder / name, ignore_errors=True)
