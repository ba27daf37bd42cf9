"""The Celery application. Only worker processes import it: the others just write job rows."""

import os
import ssl
import threading
import time
from importlib import import_module
from types import ModuleType

import django
from celery import Celery
from celery.loaders.app import AppLoader
from celery.signals import worker_process_init
from django.conf import settings
from django.db import connections

# How a pool child learns whose it is: a spawned one reports the bare host as `request.hostname`.
WORKER_NAME_VARIABLE = "KX_WORKER_NAME"
WORKER_PID_VARIABLE = "KX_WORKER_PID"


class Loader(AppLoader):
    def import_from_cwd(self, module: str, imp: object = None, package: str | None = None) -> ModuleType:
        """Celery's own would run whatever the folder that KX was started in has under one of its modules' names."""
        return import_module(module, package)


# Celery's Django fixup would import from the current folder, and load every view into every worker to check it.
app = Celery("kx", broker=settings.REDIS_URL or "memory://localhost", fixups=set(), loader=Loader)
app.conf.update(
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    # A forked child hangs once its parent has run torch or KMeans.
    worker_pool_start_method="spawn",
    # The default of 4 s is less than a fresh interpreter needs on a busy machine.
    worker_proc_alive_timeout=120,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    # A busy worker must leave the next message to an idle one.
    app.conf.update(worker_disable_prefetch=True, broker_transport_options={"global_keyprefix": "kx:"})
    if settings.REDIS_URL.startswith("rediss:"):
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
else:
    # This transport acknowledges up to 2 s late, and a prefetch limit would hold the next job back as long.
    app.conf.update(worker_prefetch_multiplier=0, broker_transport_options={"polling_interval": 0.05})


@worker_process_init.connect
def set_up_pool_child(**details: object) -> None:
    threading.Thread(target=_die_with_worker, args=[int(os.environ[WORKER_PID_VARIABLE])], daemon=True).start()
    django.setup()


def _die_with_worker(worker: int) -> None:
    """The child of a killed worker would hold its memory for ever, waiting for a message."""
    while worker in (os.getppid(), os.getpid()):  # on Windows the worker runs its jobs itself
        time.sleep(1)
    os._exit(1)


@app.task(name="kx.run_job")
def run_job(job_id: int) -> None:
    # A pool child imports this module before it has set Django up.
    from kxsite.jobs.runner import run_queued

    try:
        run_queued(job_id, worker=os.environ[WORKER_NAME_VARIABLE])
    finally:
        # The database may have been restarted by the time the next job comes.
        connections.close_all()
