"""A stand-in for a later release: one more app, whose migration derives its rows from those that were there."""

from kxsite.settings import *  # noqa: F403

INSTALLED_APPS = [*INSTALLED_APPS, "tests.releases.later"]  # noqa: F405
