from kxsite.jobs.running import JobError, Run, handler
from mediaretrieval import building, curating, encoding, grouping, suggesting
from mediaretrieval.collecting.capturing import extract_again
from mediaretrieval.collecting.fetching import fetch_waiting
from mediaretrieval.collecting.saving import import_pages
from mediaretrieval.importing.saving import import_upload
from mediaretrieval.models import Item, Library, Upload


@handler(curating.IMPORT_JOB)
def import_files(run: Run) -> None:
    if (upload := Upload.objects.filter(pk=run.arguments["upload"]).first()) is None:
        raise JobError("The upload has been discarded.")
    (import_pages if upload.kind == Item.Kind.PAGE else import_upload)(run, upload)


@handler(curating.FETCH_JOB)
def fetch(run: Run) -> None:
    fetch_waiting(run, _library(run))


@handler(curating.EXTRACT_JOB)
def extract(run: Run) -> None:
    extract_again(run, _library(run))


@handler(curating.INDEX_JOB)
def index(run: Run) -> None:
    building.build(run, _library(run))


@handler(curating.CLUSTER_JOB)
def cluster(run: Run) -> None:
    grouping.group(run, _library(run), run.arguments["afresh"])


@handler(curating.ENCODE_JOB)
def encode(run: Run) -> None:
    encoding.encode(run, _library(run))


@handler(curating.ENCODE_PART_JOB)
def encode_part(run: Run) -> None:
    encoding.encode_part(run, _library(run))


@handler(curating.SUGGEST_JOB)
def suggest(run: Run) -> None:
    suggesting.suggest(run, _library(run))


def _library(run: Run) -> Library:
    if (library := Library.objects.filter(pk=run.arguments["library"]).first()) is None:
        raise JobError("The library has been deleted.")
    return library
