"""Every kind of job on a dataset."""

from kxsite.collections.jobs import JobKind
from kxsite.jobs.models import Queue
from rdfsearch.models import Dataset

BUILD = JobKind(Dataset, "rdfsearch.build", "rdfsearch.tasks.build.build", "Import and train {}")
TRAIN = JobKind(Dataset, "rdfsearch.training", "rdfsearch.tasks.train.train", "Train networks for {}")
FETCH_PICTURES = JobKind(
    Dataset, "rdfsearch.pictures", "rdfsearch.tasks.pictures.fetch_pictures", "Fetch pictures for {}", Queue.FETCH
)
EMBED_TEXTS = JobKind(
    Dataset, "rdfsearch.encode", "rdfsearch.tasks.embed.embed_texts", "Prepare search by meaning for {}"
)
EMBED_LABELS = JobKind(Dataset, "rdfsearch.looks", "rdfsearch.tasks.embed.embed_labels", "Prepare photo search for {}")
EMBED_SHARD = JobKind(Dataset, "rdfsearch.encode_part", "rdfsearch.tasks.embed.embed_shard")
CHECK_HEALTH = JobKind(Dataset, "rdfsearch.health", "rdfsearch.tasks.health.check_health", "Check the health of {}")
EVALUATE = JobKind(Dataset, "rdfsearch.evaluation", "rdfsearch.tasks.evaluate.evaluate")
TRIAL = JobKind(Dataset, "rdfsearch.trial", "rdfsearch.tasks.evaluate.run_trial")
PRETRAIN = JobKind(Dataset, "rdfsearch.pretraining", "rdfsearch.tasks.transfer.pretrain", "Pre-train on {}")
FINE_TUNE = JobKind(Dataset, "rdfsearch.tuning", "rdfsearch.tasks.transfer.tune", "Learn from the judgments of {}")
EVALUATE_TRANSFER = JobKind(
    Dataset, "rdfsearch.transfer_evaluation", "rdfsearch.tasks.evaluate_transfer.evaluate", "Test the GRU on {}"
)
TRANSFER_TRIAL = JobKind(Dataset, "rdfsearch.transfer_trial", "rdfsearch.tasks.evaluate_transfer.run_trial")
