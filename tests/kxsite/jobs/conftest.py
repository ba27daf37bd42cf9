import json

import pytest

from kxsite.jobs.models import Job
from tests.kxsite.sites import ROOT, Site, wait_for

IMPORTS = "import json; from kxsite.jobs.queue import *"


class DrillSite(Site):
    """A site whose workers know the jobs in drill/tasks.py."""

    def evaluate(self, expression):
        program = f"{IMPORTS}; print(json.dumps({expression}))"
        result = self.run("shell", "--no-imports", "--command", f"exec({program!r}, {{}})")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def enqueue(self, kind, queue="long", **arguments):
        return self.evaluate(f"enqueue({kind!r}, 'drill', 'A drill', {arguments!r}, queue={queue!r}).pk")

    def job(self, job_id):
        (row,) = self.query(f"SELECT state, crashes, error FROM jobs_job WHERE id = {job_id}")
        return dict(zip(("state", "crashes", "error"), row, strict=True))

    def ended(self, job_id):
        wait_for(lambda: self.job(job_id)["state"] not in Job.ACTIVE_STATES)
        return self.job(job_id)

    def notes(self, name):
        path = self.data_dir / name
        return path.read_text().splitlines() if path.exists() else []

    def started(self, attempt):
        """Waits for that attempt at drill.wait, and returns the process ids of its pool child and its worker."""
        wait_for(lambda: len(self.notes("started")) >= attempt)
        return [int(pid) for pid in self.notes("started")[attempt - 1].split()]

    def let_finish(self):
        (self.data_dir / "go").touch()


@pytest.fixture
def drill(tmp_path):
    """A DrillSite that is not yet started."""
    # billiard cannot spawn with settings inside a namespace package, so they are a top-level module.
    path = str(ROOT / "tests/kxsite/jobs")
    with DrillSite(tmp_path, DJANGO_SETTINGS_MODULE="drill_settings", PYTHONPATH=path) as site:
        yield site
