"""The real settings, kept away from the data folder and servers of any site configured in this shell."""

import os
import tempfile

_scratch = tempfile.TemporaryDirectory(prefix="kx-tests-")
os.environ.update(
    KX_DATA_DIR=_scratch.name,
    KX_PRETRAINED="off",
    KX_PUBLIC_URL="",
    KX_RATE_LIMIT="",
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    REDIS_URL="",
)

from kxsite.settings import *  # noqa: E402, F403

WHITENOISE_AUTOREFRESH = True  # or every test's client lists all static files before its first request
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
