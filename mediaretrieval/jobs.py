"""Every kind of job on a library."""

from kxsite.collections.jobs import JobKind
from kxsite.jobs.models import Queue
from mediaretrieval.models import Deletion, Library, Upload

IMPORT = JobKind(Upload, "mediaretrieval.import", "mediaretrieval.tasks.import_upload.import_upload", "Import {}")
FETCH = JobKind(Library, "mediaretrieval.fetch", "mediaretrieval.tasks.fetch.fetch_waiting", "Fetch pages", Queue.FETCH)
EXTRACT = JobKind(
    Library, "mediaretrieval.extract", "mediaretrieval.tasks.import_pages.extract_again", "Read the pages again"
)
EXAMINE = JobKind(
    Library, "mediaretrieval.examine", "mediaretrieval.tasks.examine.examine_photos", "Read the photos again"
)
INDEX = JobKind(Library, "mediaretrieval.index", "mediaretrieval.tasks.index.build", "Update the search", Queue.SHORT)
EMBED = JobKind(Library, "mediaretrieval.encode", "mediaretrieval.tasks.embed.embed", "Analyse pictures and texts")
EMBED_SHARD = JobKind(Library, "mediaretrieval.encode_part", "mediaretrieval.tasks.embed.embed_shard")
CLUSTER = JobKind(Library, "mediaretrieval.cluster", "mediaretrieval.tasks.cluster.cluster_library", "Find clusters")
SUGGEST = JobKind(Library, "mediaretrieval.suggest", "mediaretrieval.tasks.index.suggest", "Suggest tags")
FINISH_EDITS = JobKind(
    Library, "mediaretrieval.finish_edits", "mediaretrieval.tasks.finish.finish_edits", "Save an edit", Queue.SHORT
)
PURGE = JobKind(Deletion, "mediaretrieval.purge", "mediaretrieval.tasks.finish.purge", "Remove what was deleted")
