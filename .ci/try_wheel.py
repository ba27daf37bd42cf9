"""Builds the sdist and from it the wheel, checks that the wheel is whole, installs it and tries it.

The new environment borrows this one's dependencies, which would take minutes to install again.
"""

import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path
from zipfile import ZipFile

import try_installed

ROOT = Path(__file__).resolve().parents[1]
# A folder of the checkout → what its names start with in the wheel.
PACKED = {"kxsite": "", "rdfsearch": "", "mediaretrieval": "", "templates": "kxsite/", "static": "kxsite/"}


def main(scratch: Path) -> None:
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", scratch, ROOT], check=True)
    [wheel] = scratch.glob("*.whl")
    with ZipFile(wheel) as packed:
        missing = sorted(_source_files() - set(packed.namelist()))
    assert not missing, f"The wheel lacks {missing}"

    venv.create(environment := scratch / "environment", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", "--no-index", "--no-compile", wheel], check=True)
    # Python reads no .pth files in a folder that is added this way, so the editable checkout stays out of sight.
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(f"{sysconfig.get_path('purelib')}\n{sysconfig.get_path('platlib')}\n")
    try_installed.main(environment / "bin/kxsite")


def _source_files() -> set[str]:
    return {
        prefix + path.relative_to(ROOT).as_posix()
        for folder, prefix in PACKED.items()
        for path in (ROOT / folder).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder).resolve())
