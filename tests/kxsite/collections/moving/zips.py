"""Writing and altering exports without the code under test."""

import hashlib
import json
import sqlite3
import zipfile
from contextlib import closing

MANIFEST = "kx-collection.json"


def members(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


def rewritten(path, target, sql="", added=None, keep=lambda name: True, **stated):
    """With checksums that fit, as a forger would make them. `path` may be a site's backup too."""
    files = members(path)
    manifest = json.loads(files.pop(MANIFEST, None) or files.pop("kx-backup.json"))
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(files["kx.sqlite3"])
        database.executescript(sql)
        files = {name: data for name, data in files.items() if keep(name)} | {"kx.sqlite3": database.serialize()}
    files |= added or {}
    manifest |= {"files": {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}} | stated
    with zipfile.ZipFile(target, "w") as file:
        for name, data in (files | {MANIFEST: json.dumps(manifest)}).items():
            file.writestr(name, data)
    return target
