"""Reads and checks the environment variables that configure a site. An empty variable counts as unset."""

import os
import re
import secrets
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path


def data_dir() -> Path:
    """The data folder, created for its owner's eyes only if it is new."""
    folder = Path(os.environ.get("KX_DATA_DIR") or user_data_path("kx", appauthor=False)).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "locks").mkdir(exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"KX_DATA_DIR must be a writable folder: {error}") from error
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    try:
        with FileLock(folder / "locks" / "secret-key.lock"):
            if not path.exists() or not path.read_text():
                path.touch(mode=0o600)
                path.write_text(secrets.token_urlsafe(48))
            return path.read_text()
    except OSError as error:
        raise ImproperlyConfigured(f"KX_DATA_DIR must be a writable folder: {error}") from error


def database(folder: Path) -> dict[str, Any]:
    url = _url("DATABASE_URL", {"postgres", "postgresql"}, "postgres://user:password@localhost/kx")
    if url is None:
        return _embedded_database(folder / "kx.sqlite3")
    if not find_spec("psycopg"):
        raise ImproperlyConfigured("DATABASE_URL needs PostgreSQL's driver: pip install 'psycopg[binary]'")
    return environ.Env.db_url_config(os.environ["DATABASE_URL"]) | {"CONN_HEALTH_CHECKS": True}


def redis_url() -> str | None:
    url = _url("REDIS_URL", {"redis", "rediss"}, "redis://localhost:6379/0")
    return url.geturl() if url else None


def public_url() -> SplitResult | None:
    url = _url("KX_PUBLIC_URL", {"http", "https"}, "https://kx.example.org")
    if url and (not url.hostname or url.username or url.path.strip("/") or url.query or url.fragment):
        raise ImproperlyConfigured("KX_PUBLIC_URL must be a scheme and a host alone, such as https://kx.example.org")
    return url


def rate_limit() -> str | None:
    rate = (os.environ.get("KX_RATE_LIMIT") or "1200/minute").strip().lower()
    if rate == "off":
        return None
    if not re.fullmatch(r"[1-9][0-9]*/(s|sec|second|m|min|minute|h|hour|d|day)", rate):
        raise ImproperlyConfigured(f"KX_RATE_LIMIT must be 'off' or a rate such as 600/minute, not {rate!r}.")
    return rate


def pretrained() -> bool:
    choice = (os.environ.get("KX_PRETRAINED") or "on").strip().lower()
    if choice not in ("on", "off"):
        raise ImproperlyConfigured(f"KX_PRETRAINED must be 'on' or 'off', not {choice!r}.")
    return choice == "on"


def fetch_networks() -> list[str]:
    """Private networks that pictures and pages may be fetched from, beside the public internet."""
    networks = os.environ.get("KX_FETCH_NETWORKS", "").replace(",", " ").split()
    try:
        return [str(ip_network(network)) for network in networks]
    except ValueError as error:
        raise ImproperlyConfigured(f"KX_FETCH_NETWORKS must list networks such as 192.168.1.0/24: {error}") from error


def _embedded_database(path: Path) -> dict[str, Any]:
    # SQLite would create a world-readable file, and a data folder that existed before may be open to others.
    if not path.exists():
        path.touch(mode=0o600)
    return {
        "ENGINE": "kxsite.sqlite",
        "NAME": path,
        # A deferred transaction that turns into a write fails at once on a busy database; an immediate one waits.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA journal_mode=WAL"},
    }


def _url(name: str, schemes: set[str], example: str) -> SplitResult | None:
    if not os.environ.get(name):
        return None
    # The message leaves the value out, as it may hold a password.
    malformed = ImproperlyConfigured(f"{name} must look like {example}")
    try:
        url = urlsplit(os.environ[name])
        if url.scheme not in schemes or url.port == 0:
            raise malformed
    except ValueError:
        raise malformed from None
    return url
