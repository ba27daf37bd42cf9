"""How many new photos a second `import_images` takes in, with the pretrained models. Not for Windows.

Usage: python benchmarks/photo_speed.py FOLDER [--count N], where FOLDER holds JPEG photos.
The time to start and to load the model is measured by importing one photo, and is left out of the rate.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scaling.product import KX


def import_photos(slug: str, photos: list[Path], data: str) -> tuple[float, float]:
    """The seconds that it takes by the clock, and of CPU time."""
    environment = os.environ | {"KX_DATA_DIR": data, "DATABASE_URL": "", "REDIS_URL": "", "KX_PRETRAINED": "on"}
    start, cpu_before = time.perf_counter(), children_cpu()
    command = [*KX, "import_images", slug, *photos]
    report = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout
    if f"{len(photos):,} new" not in report or "not available" in report:  # the import succeeds without the model too
        sys.exit(f"Not every photo was analysed:\n{report}")
    return time.perf_counter() - start, children_cpu() - cpu_before


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=200, help="the most photos to import (default: %(default)s)")
    options = parser.parse_args()
    photos = sorted(path for path in options.folder.rglob("*") if path.suffix.lower() in (".jpg", ".jpeg"))
    photos = photos[: options.count]
    if len(photos) < 20:
        parser.error("a rate needs at least 20 JPEG photos")
    load = os.getloadavg()[0]
    with tempfile.TemporaryDirectory() as data:
        import_photos("first", photos[:1], data)  # makes the database, and downloads the model if need be
        start_wall, start_cpu = import_photos("one", photos[:1], data)
        wall, cpu = import_photos("all", photos, data)
    more = len(photos) - 1
    print(f"{len(photos):,} photos in {wall:.0f} s, of which {start_wall:.0f} s to start")
    print(f"{more / (wall - start_wall):.1f} photos a second, {(cpu - start_cpu) / more:.2f} CPU seconds a photo")
    print(f"{os.cpu_count()} cores, with a load average of {load:.1f} beforehand")


if __name__ == "__main__":
    main()
