"""What is cleared away from the datasets' folders. Nothing that has been touched since `before` goes."""

from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db import transaction

from kxsite.collections.deletion import finish_removals
from kxsite.collections.maintenance import forget_jobs
from kxsite.engine.orphans import is_older, orphans_in, remove_older
from kxsite.jobs.models import Job
from rdfsearch.models import Dataset
from rdfsearch.services import datasets, embeddings
from rdfsearch.services.builds import live_index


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
        live[dataset.model_sets_folder] = dataset.model_set
        live[dataset.embeddings_folder] = dataset.embeddings
        live[dataset.rerankers_folder] = dataset.reranker
    for folder, name in live.items():
        remove_older(orphans_in(folder, {name}), before)


def _remove_originals(dataset: Dataset, before: datetime) -> None:
    def orphans() -> list[Path]:
        return orphans_in(dataset.folder / "originals", set(dataset.sources.values_list("digest", flat=True)))

    # An upload's files get their rows together, so while one is recent the others may belong with it.
    if (found := orphans()) and all(is_older(path, before) for path in found):
        with transaction.atomic():
            datasets.lock(dataset)
            remove_older(orphans(), before)


def _forget_vectors(dataset: Dataset) -> None:
    cache = embeddings.vector_cache(dataset)
    if dataset.build_revision != dataset.revision or not cache.needs_pruning(dataset.revision):
        return
    index = live_index(dataset)
    wanted = embeddings.keys_in_use(index) if index else set()
    with transaction.atomic():
        unchanged = Dataset.objects.select_for_update().filter(pk=dataset.pk, revision=dataset.revision)
        if not unchanged or Job.objects.active().filter(subject=dataset.job_subject).exists():
            return
        cache.prune(wanted, dataset.revision)
    cache.shrink()
