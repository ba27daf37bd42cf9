from kxsite.jobs.runner import JobError, Run, handler
from rdfsearch.models import Dataset
from rdfsearch.services import embeddings, transfer
from rdfsearch.services.builds import live_index
from rdfsearch.services.datasets import BUILD_JOB, ENCODING_JOB, EVALUATION_JOB, PICTURES_JOB, TRAINING_JOB, TRIAL_JOB
from rdfsearch.tasks import build, embed, pictures, train


@handler(BUILD_JOB)
def run_build(run: Run) -> None:
    build.build(run, _dataset(run))


@handler(TRAINING_JOB)
def run_train(run: Run) -> None:
    train.train(run, _dataset(run))


@handler(ENCODING_JOB)
def encode(run: Run) -> None:
    embed.embed_texts(run, dataset := _dataset(run))
    transfer.queue_tuning_if_due(dataset)  # whether the GRU gains depends on the ranking that it starts from


@handler(embeddings.LOOKS_JOB)
def learn_looks(run: Run) -> None:
    embed.embed_labels(run, _dataset(run))


@handler(embed.PART_JOB)
def encode_part(run: Run) -> None:
    embed.embed_shard(run, _dataset(run))


@handler(PICTURES_JOB)
def fetch_pictures(run: Run) -> None:
    dataset = _dataset(run)
    if (index := live_index(dataset)) is None:
        raise JobError("The dataset has to be imported before its pictures can be fetched.")
    pictures.fetch_pictures(run, dataset, index)


@handler(EVALUATION_JOB)
def run_evaluate(run: Run) -> None:
    from rdfsearch.tasks import evaluate

    evaluate.evaluate(run, _dataset(run))


@handler(TRIAL_JOB)
def run_trial(run: Run) -> None:
    from rdfsearch.tasks import evaluate

    evaluate.run_trial(run, _dataset(run))


@handler(transfer.PRETRAINING_JOB)
def pretrain(run: Run) -> None:
    from rdfsearch.tasks import transfer  # and so would torch

    transfer.pretrain(run, _dataset(run))


@handler(transfer.TUNING_JOB)
def tune(run: Run) -> None:
    from rdfsearch.tasks import transfer

    transfer.tune(run, _dataset(run))


@handler(transfer.TRANSFER_EVALUATION_JOB)
def run_evaluate_transfer(run: Run) -> None:
    from rdfsearch.tasks import evaluate_transfer

    evaluate_transfer.evaluate(run, _dataset(run))


@handler(transfer.TRANSFER_TRIAL_JOB)
def run_transfer_trial(run: Run) -> None:
    from rdfsearch.tasks import evaluate_transfer

    evaluate_transfer.run_trial(run, _dataset(run))


def _dataset(run: Run) -> Dataset:
    if (dataset := Dataset.objects.filter(pk=run.arguments["dataset"]).first()) is None:
        raise JobError("The dataset has been deleted.")
    return dataset
