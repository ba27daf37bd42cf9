"""What is cleared away from the datasets' folders. Nothing that has been touched since `before` goes."""

from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db import transaction

from kxsite.collections.deletion import finish_removals
from kxsite.collections.maintenance import forget_jobs
from kxsite.engine.orphans import is_older, remove_older, unnamed
from kxsite.jobs.models import Job
from rdfsearch.models import Dataset
from rdfsearch.services import datasets, embeddings
from rdfsearch.services.builds import live_catalogue


def tidy(before: datetime) -> None:
    finish_removals(settings.DATA_DIR / "datasets", lambda key: Dataset.objects.filter(key=key).exists(), before)
    for dataset in Dataset.objects.all():
        _remove_builds(dataset, before)
        _remove_originals(dataset, before)
        remove_older(dataset.folder.glob("pictures/*.part"), before)
        _forget_vectors(dataset)
        datasets.resume_building(dataset)
    forget_jobs("dataset:", [dataset.job_subject for dataset in Dataset.objects.all()], before)


def _remove_builds(dataset: Dataset, before: datetime) -> None:
    live = {dataset.folder / "builds": dataset.build, dataset.pretrained_folder: dataset.pretrained}
    if dataset.build:
        live[dataset.repertoires_folder] = dataset.repertoire
        live[dataset.meanings_folder] = dataset.meanings
        live[dataset.rerankers_folder] = dataset.reranker
    for folder, name in live.items():
        remove_older(unnamed(folder, {name}), before)


def _remove_originals(dataset: Dataset, before: datetime) -> None:
    def orphans() -> list[Path]:
        return unnamed(dataset.folder / "originals", set(dataset.sources.values_list("digest", flat=True)))

    # An upload's files get their rows together, so while one is recent the others may belong with it.
    if (found := orphans()) and all(is_older(path, before) for path in found):
        with transaction.atomic():
            datasets.lock(dataset)
            remove_older(orphans(), before)


def _forget_vectors(dataset: Dataset) -> None:
    cache = embeddings.vector_cache(dataset)
    if dataset.build_revision != dataset.revision or not cache.needs_weeding(dataset.revision):
        return
    catalogue = live_catalogue(dataset)
    wanted = embeddings.keys_in_use(catalogue) if catalogue else set()
    with transaction.atomic():
        unchanged = Dataset.objects.select_for_update().filter(pk=dataset.pk, revision=dataset.revision)
        if not unchanged or Job.objects.active().filter(subject=dataset.job_subject).exists():
            return
        cache.weed(wanted, dataset.revision)
    cache.shrink()
