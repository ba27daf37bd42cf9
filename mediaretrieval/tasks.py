from kxsite.jobs.running import JobError, Run, handler
from mediaretrieval import building, curating, encoding, grouping, suggesting
from mediaretrieval.importing.saving import import_upload
from mediaretrieval.models import Library, Upload


@handler(curating.IMPORT_JOB)
def import_images(run: Run) -> None:
    if (upload := Upload.objects.filter(pk=run.arguments["upload"]).first()) is None:
        raise JobError("The upload has been discarded.")
    import_upload(run, upload)


@handler(curating.INDEX_JOB)
def index(run: Run) -> None:
    building.build(run, _library(run))


@handler(curating.CLUSTER_JOB)
def cluster(run: Run) -> None:
    grouping.group(run, _library(run), run.arguments["afresh"])


@handler(curating.ENCODE_JOB)
def encode(run: Run) -> None:
    encoding.encode(run, _library(run))


@handler(curating.SUGGEST_JOB)
def suggest(run: Run) -> None:
    suggesting.suggest(run, _library(run))


def _library(run: Run) -> Library:
    if (library := Library.objects.filter(pk=run.arguments["library"]).first()) is None:
        raise JobError("The library has been deleted.")
    return library
