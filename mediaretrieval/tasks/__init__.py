from kxsite.jobs.runner import JobError, Run, handler
from mediaretrieval.models import Item, Library, Upload
from mediaretrieval.services import libraries
from mediaretrieval.tasks import embed, index
from mediaretrieval.tasks.cluster import cluster_library
from mediaretrieval.tasks.fetch import fetch_waiting
from mediaretrieval.tasks.import_images import import_upload
from mediaretrieval.tasks.import_pages import extract_again, import_pages
from mediaretrieval.tasks.index import build


@handler(libraries.IMPORT_JOB)
def import_files(run: Run) -> None:
    if (upload := Upload.objects.filter(pk=run.arguments["upload"]).first()) is None:
        raise JobError("The upload has been discarded.")
    (import_pages if upload.kind == Item.Kind.PAGE else import_upload)(run, upload)


@handler(libraries.FETCH_JOB)
def run_fetch(run: Run) -> None:
    fetch_waiting(run, _library(run))


@handler(libraries.EXTRACT_JOB)
def extract(run: Run) -> None:
    extract_again(run, _library(run))


@handler(libraries.INDEX_JOB)
def run_index(run: Run) -> None:
    build(run, _library(run))


@handler(libraries.CLUSTER_JOB)
def run_cluster(run: Run) -> None:
    cluster_library(run, _library(run), run.arguments["afresh"])


@handler(libraries.ENCODE_JOB)
def encode(run: Run) -> None:
    embed.embed(run, _library(run))


@handler(libraries.ENCODE_PART_JOB)
def encode_part(run: Run) -> None:
    embed.embed_shard(run, _library(run))


@handler(libraries.SUGGEST_JOB)
def suggest(run: Run) -> None:
    index.suggest(run, _library(run))


def _library(run: Run) -> Library:
    if (library := Library.objects.filter(pk=run.arguments["library"]).first()) is None:
        raise JobError("The library has been deleted.")
    return library
