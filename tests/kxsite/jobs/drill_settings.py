"""The real settings plus the drill app, for sites whose workers run the jobs in drill/tasks.py."""

from kxsite.settings import *  # noqa: F403

INSTALLED_APPS = [*INSTALLED_APPS, "drill"]  # noqa: F405
