from kxsite.jobs.running import JobError, Run, handler
from rdfsearch import building, pictures
from rdfsearch.curating import BUILD_JOB, PICTURES_JOB
from rdfsearch.live import live_catalogue
from rdfsearch.models import Dataset


@handler(BUILD_JOB)
def build(run: Run) -> None:
    building.build(run, _dataset(run))


@handler(PICTURES_JOB)
def fetch_pictures(run: Run) -> None:
    dataset = _dataset(run)
    if (catalogue := live_catalogue(dataset)) is None:
        raise JobError("The dataset has to be imported before its pictures can be fetched.")
    pictures.fetch_pictures(run, dataset, catalogue)


def _dataset(run: Run) -> Dataset:
    if (dataset := Dataset.objects.filter(pk=run.arguments["dataset"]).first()) is None:
        raise JobError("The dataset has been deleted.")
    return dataset
