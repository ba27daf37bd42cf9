"""The fault drill: a site in use, one mishap after another, and an audit of what it holds afterwards."""

import hashlib
import os
import random
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from datetime import datetime

import httpx
import lxml.html
import psutil

from tests.faults.deployment import kill
from tests.faults.people import BATCH, FORMS, Curator, Visitor, files, names, search
from tests.kxsite.sites import ACTIVE, wait_for

# What a kill interrupts: the collection that is worked on, and the kind of job.
PHASES = {
    "import of RDF": ("birds", "rdfsearch.build"),
    "training": ("birds", "rdfsearch.training"),
    "import of images": ("photos", "mediaretrieval.import"),
    "import of pages": ("pages", "mediaretrieval.import"),
    "clustering": ("photos", "mediaretrieval.cluster"),
}
VICTIMS = ["the job's process", "its worker", "its worker and process", "their command", "everything"]
DELIVER_AGAIN = """
import os
from django.conf import settings
from kxsite.celery import WORKER_NAME_VARIABLE, run_job
from kxsite.jobs.models import Job
os.environ[WORKER_NAME_VARIABLE] = "drill"
for pk, queue in 2 * list(Job.objects.values_list("pk", "queue")):
    run_job.apply_async([pk], queue=queue) if settings.REDIS_URL else run_job(pk)
"""


class Drill:
    def __init__(self, deployment, seed):
        self.deployment, self.seed, self.query = deployment, seed, deployment.query
        self.uploads, self.edits, self.report = Counter(), [], []
        self.visitor = Visitor(deployment.sites)

    def open(self):
        """The three imports through their forms, and a visitor who searches from then on."""
        self.deployment.start()
        sites = self.deployment.sites
        self.curators = [Curator(site, sites[0].password) for site in (sites[0], sites[-1])]
        for slug, (_, page) in FORMS.items():
            self.upload(slug)
            self.curators[0].post(f"{page.removesuffix('pages')}change", {"action": "publish"})
        self.settle()
        self.visitor.start()

    def upload(self, slug):
        reply = self.curators[self.uploads.total() % 2].upload(slug, self.uploads[slug])
        assert reply.status_code == 302, reply.text
        self.uploads[slug] += 1

    def settle(self):
        """No job is stuck, and each web process finds every accepted upload exactly once."""
        try:
            wait_for(lambda: time.sleep(0.1) or not self.query(ACTIVE), seconds=240)
        except AssertionError:
            raise AssertionError(f"stuck: {self.query(ACTIVE)}") from None
        assert self.query("SELECT kind, error FROM jobs_job WHERE state = 'failed' AND kind NOT LIKE '%.encode'") == []
        for slug, count in self.uploads.items():
            wanted = sorted(name for batch in range(count) for name in names(batch))
            for curator in self.curators:
                assert sorted(search(curator.client, curator.site.url, slug)) == wanted
        assert self.visitor.faults == []

    def kills(self, count):
        """Each phase and each victim comes up in turn, in an order and at moments that the seed decides."""
        chance = random.Random(self.seed)
        phases, victims = chance.sample(list(PHASES), 5), chance.sample(VICTIMS, 5)
        for number in range(count):
            phase, victim, moment = phases[number % 5], victims[(number + number // 5) % 5], chance.random()
            for tries in range(10):  # a job may be over before the blow lands, and that does not count
                if self._interrupt(phase, victim, moment / 2**tries):
                    break
                self.settle()
            else:
                raise AssertionError(f"the {phase} was never caught running")
            killed_at = time.monotonic()
            self.settle()
            self.report.append(f"{phase}: killed {victim}; all done {time.monotonic() - killed_at:.0f} s later")

    def kill_during_upload(self, slug):
        """A curator who gets no answer sends the files again, whether or not they had arrived."""
        curator, pattern = self.curators[0], "*/*/originals/*" if slug == "birds" else "*/*/incoming/*"
        stored = set(self.deployment.data_dir.glob(pattern))
        web = psutil.Process(curator.site.server.pid)
        with ThreadPoolExecutor() as pool:
            sending = pool.submit(curator.upload, slug, self.uploads[slug])
            while not sending.done() and set(self.deployment.data_dir.glob(pattern)) <= stored:
                time.sleep(0.001)
            self._kill([web])
        if is_lost := isinstance(sending.exception(), httpx.TransportError):
            self.upload(slug)
        else:
            assert sending.result().status_code == 302
            self.uploads[slug] += 1
        self.settle()
        self.report.append(f"upload to {slug}: killed the web process {'before' if is_lost else 'after'} it answered")

    def _interrupt(self, phase, victim, moment):
        slug, kind = PHASES[phase]
        usual, (last,) = self._shortest_run(kind), self.deployment.column("SELECT max(id) FROM jobs_job")
        ours = {process.pid: process for process in self.deployment.processes()}
        self.upload(slug)
        new = f"SELECT id, state, worker FROM jobs_job WHERE kind = '{kind}' AND id > {last} AND state != 'queued'"
        while not (rows := self.query(new)):
            assert self.query(ACTIVE) or self.query(new), f"no {phase} followed the upload"
            time.sleep(0.005)
        job, _, name = rows[0]
        if (worker := ours.get(int(name.partition("@")[0].partition(".")[2]))) is None:
            return False  # it has only just been restarted
        children = [child for child in worker.children() if "spawn_main" in " ".join(child.cmdline())]
        doomed = {
            "the job's process": children,
            "its worker": [worker],
            "its worker and process": [worker, *children],
            "their command": [worker.parent()],
            "everything": self.deployment.processes(),
        }[victim]
        time.sleep(moment * usual)
        # Holding the job still for a moment makes sure that it is the kill which ends it.
        for child in children:
            child.suspend()
        is_running = self.query(f"SELECT state FROM jobs_job WHERE id = {job}") == [("running",)]
        if is_running:
            self._kill(doomed, spared=children)
        else:
            for child in children:
                child.resume()
        return is_running

    def _kill(self, doomed, spared=()):
        pids = {process.pid for process in doomed}
        hits_web = any(site.server.pid in pids for site in self.deployment.sites)
        with self.visitor.excusing() if hits_web else nullcontext():
            kill(doomed)
            for process in spared:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(signal.SIGCONT)
            for command in self.deployment.commands():
                if command.pid in pids:
                    command.wait()
            self.deployment.start()

    def _shortest_run(self, kind):
        rows = self.query(f"SELECT started_at, ended_at FROM jobs_job WHERE kind = '{kind}' AND state = 'done'")
        times = [[datetime.fromisoformat(str(each)) for each in row] for row in rows]
        return min((ended - started).total_seconds() for started, ended in times)

    def restart_redis(self):
        """It loses all that it holds. Searches and uploads go on while it is down."""
        self.upload("photos")
        self.deployment.redis.stop(signal.SIGKILL)
        self.upload("pages")
        self._await_searches()
        self.deployment.redis.start()
        self.settle()

    def _await_searches(self):
        enough = self.visitor.replies.total() + len(FORMS) * len(self.deployment.sites) + 1
        wait_for(lambda: self.visitor.replies.total() >= enough or self.visitor.faults)
        assert self.visitor.faults == []

    def deliver_twice(self):
        """Every job's message comes twice more, whether the job has ended, is running or still waits."""
        ended = "SELECT id, state, started_at FROM jobs_job ORDER BY id"
        before = self.query(ended)
        self.upload("photos")
        result = self.deployment.sites[0].run("shell", "--no-imports", "--command", DELIVER_AGAIN)
        assert result.returncode == 0, result.stderr
        self.upload("pages")  # its messages queue up behind those
        self.settle()
        assert self.query(ended)[: len(before)] == before
        assert self.query("SELECT added, unchanged FROM mediaretrieval_upload ORDER BY id")[-2:] == [(BATCH, 0)] * 2

    def edit_at_once(self):
        """Both curators save at the same instant. Additions all hold; of two new descriptions, one is turned back."""
        item = self.deployment.column("SELECT min(id) FROM mediaretrieval_item WHERE kind = 'image'")[0]
        dataset = self.deployment.column("SELECT id FROM rdfsearch_dataset")[0]
        listing = self.curators[0].get(f"/admin/rdfsearch/dataset/{dataset}/entities/?q=n0x0").text
        entity = lxml.html.fromstring(listing).xpath("//tbody//a/@href")[0]
        item_page = f"/admin/mediaretrieval/item/{item}/change/"
        for turn in range(3):
            words = [f"word{turn}{side}" for side in "ab"]
            added = self._both(entity, words, lambda form, word: {"action": "add", "name": "colour", "value": word})
            tagged = self._both(item_page, words, lambda form, word: {"tags": f"{form['tags']}, {word}"})
            assert added == tagged == [302, 302]
            self.edits += words
        saved = self._both(item_page, ["A red lantern", "A blue lantern"], lambda form, text: {"description": text})
        assert sorted(saved) == [200, 302]
        kept = self.deployment.column(f"SELECT description FROM mediaretrieval_item WHERE id = {item}")
        assert kept == [["A red lantern", "A blue lantern"][saved.index(302)]]
        self.settle()

    def _both(self, path, words, typed):
        together = threading.Barrier(2)

        def save(curator, word):
            form = curator.fields(path)
            together.wait(120)
            return curator.post(path, form | typed(form, word)).status_code

        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(save, self.curators, words))

    def fill_disk(self):
        """The data folder must be a small file system of its own."""
        curator, filler = self.curators[0], self.deployment.data_dir / "filler"
        held = [process for process in self.deployment.processes() if "spawn_main" in " ".join(process.cmdline())]
        for process in held:  # so that these uploads are accepted, and their jobs then find no room
            process.suspend()
        for slug in FORMS:
            self.upload(slug)
        with filler.open("wb", buffering=0) as file, suppress(OSError):
            while file.write(bytes(1 << 20)):
                pass
        for process in held:
            process.resume()
        refused = curator.upload("photos", self.uploads["photos"])
        assert (refused.status_code, "disk is full" in refused.text) == (507, True)
        wait_for(lambda: time.sleep(0.2) or curator.get("/jobs/").text.count("disk is full") >= 3)
        if self.deployment.postgres_url:  # which has a disk of its own, and so can record the failures
            wait_for(lambda: not self.query(ACTIVE), seconds=240)
        self._await_searches()
        filler.unlink()
        wait_for(lambda: not self.query(ACTIVE), seconds=240)
        failed = self.query("SELECT id, error FROM jobs_job WHERE state = 'failed' AND kind NOT LIKE '%.encode'")
        for job, error in failed:
            assert "disk is full" in error
            assert curator.post(f"/jobs/{job}/retry/").status_code == 302
        self.settle()
        self.report.append(f"full disk: {len(failed)} jobs failed and were retried")

    def check_failed_downloads(self):
        """The hub has been out of order all along."""
        curator = self.curators[0]
        assert "could not be downloaded" in curator.get("/jobs/").text
        assert "could not be downloaded" in curator.get("/libraries/photos/manage/").text

    def audit(self):
        """Once they are old enough to be tidied away, the files that are left are exactly those that should be."""
        column, data = self.deployment.column, self.deployment.data_dir
        for path in data.glob("*/*/**/*"):
            os.utime(path, (0, 0))
        result = self.deployment.sites[0].run("tidy")
        assert result.returncode == 0, result.stderr
        self._await_searches()
        self.settle()
        sent = (files(slug, batch) for slug, count in self.uploads.items() for batch in range(count))
        wanted = {_digest(content) for upload in sent for name, content in upload.items() if name != "sheet.csv"}
        assert {path.name: _digest(path.read_bytes()) for path in data.glob("*/*/originals/*")} == {
            digest: digest for digest in wanted
        }
        digests = column("SELECT digest FROM rdfsearch_sourcefile UNION ALL SELECT digest FROM mediaretrieval_item")
        assert sorted(digests) == sorted(wanted)
        assert len(list(data.glob("*/*/renditions/*"))) == 2 * BATCH * self.uploads["photos"]
        live = column("SELECT build FROM rdfsearch_dataset UNION ALL SELECT build FROM mediaretrieval_library")
        assert sorted(path.name for path in data.glob("*/*/builds/*")) == sorted(live)
        unread = column("SELECT key FROM mediaretrieval_upload WHERE NOT is_read")  # killed before its job was queued
        assert len(list(data.glob("*/*/incoming/*"))) == len(unread)
        assert column("SELECT model_set FROM rdfsearch_dataset") == [p.name for p in data.glob("**/model_sets/*")]
        self._audit_edits()
        self.report.append(f"{self.uploads.total()} uploads, {self.visitor.replies.total()} searches checked")

    def _audit_edits(self):
        curator = self.curators[0]
        (image,) = curator.get("/api/libraries/photos/images?limit=1").json()["items"]
        assert sorted(tag for tag in image["tags"] if tag.startswith("word")) == self.edits
        exported = curator.get("/datasets/birds/manage/export.nt").text
        assert [exported.count(f'"{word}"') for word in self.edits] == [1] * len(self.edits)
        assert self.deployment.column("SELECT count(*) FROM rdfsearch_edit") == [len(self.edits)]


def _digest(content):
    return hashlib.sha256(content).hexdigest()
