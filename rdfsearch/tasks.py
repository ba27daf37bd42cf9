from kxsite.jobs.running import JobError, Run, handler
from rdfsearch import building, encoding, pictures, teaching, training
from rdfsearch.curating import BUILD_JOB, ENCODING_JOB, EVALUATION_JOB, PICTURES_JOB, TRAINING_JOB, TRIAL_JOB
from rdfsearch.live import live_catalogue
from rdfsearch.models import Dataset


@handler(BUILD_JOB)
def build(run: Run) -> None:
    building.build(run, _dataset(run))


@handler(TRAINING_JOB)
def train(run: Run) -> None:
    training.train(run, _dataset(run))


@handler(ENCODING_JOB)
def encode(run: Run) -> None:
    encoding.encode(run, dataset := _dataset(run))
    teaching.queue_tuning_if_due(dataset)  # whether the GRU gains depends on the ranking that it starts from


@handler(encoding.LOOKS_JOB)
def learn_looks(run: Run) -> None:
    encoding.learn_looks(run, _dataset(run))


@handler(encoding.PART_JOB)
def encode_part(run: Run) -> None:
    encoding.encode_part(run, _dataset(run))


@handler(PICTURES_JOB)
def fetch_pictures(run: Run) -> None:
    dataset = _dataset(run)
    if (catalogue := live_catalogue(dataset)) is None:
        raise JobError("The dataset has to be imported before its pictures can be fetched.")
    pictures.fetch_pictures(run, dataset, catalogue)


@handler(EVALUATION_JOB)
def evaluate(run: Run) -> None:
    from rdfsearch import evaluating  # scikit-learn and matplotlib would slow the start of every other job

    evaluating.evaluate(run, _dataset(run))


@handler(TRIAL_JOB)
def run_trial(run: Run) -> None:
    from rdfsearch import evaluating

    evaluating.run_trial(run, _dataset(run))


@handler(teaching.PRETRAINING_JOB)
def pretrain(run: Run) -> None:
    from rdfsearch import tuning  # and so would torch

    tuning.pretrain(run, _dataset(run))


@handler(teaching.TUNING_JOB)
def tune(run: Run) -> None:
    from rdfsearch import tuning

    tuning.tune(run, _dataset(run))


@handler(teaching.TRANSFER_EVALUATION_JOB)
def evaluate_transfer(run: Run) -> None:
    from rdfsearch import transfer_evaluating

    transfer_evaluating.evaluate(run, _dataset(run))


@handler(teaching.TRANSFER_TRIAL_JOB)
def run_transfer_trial(run: Run) -> None:
    from rdfsearch import transfer_evaluating

    transfer_evaluating.run_trial(run, _dataset(run))


def _dataset(run: Run) -> Dataset:
    if (dataset := Dataset.objects.filter(pk=run.arguments["dataset"]).first()) is None:
        raise JobError("The dataset has been deleted.")
    return dataset
