"""Does KX's main job on an installed copy, away from the checkout: python .ci/try_installed.py ENV/bin/kxsite"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

BEETLES = b"Name,Colour,Habitat\nLadybird,red,garden\nStag beetle,black,woodland\nRose chafer,green,garden\n"
PATIENCE_SECONDS = 300


def main(program: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        ours = ("KX_", "DJANGO_", "PYTHONPATH", "DATABASE_URL", "REDIS_URL")
        environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        environment |= {"KX_DATA_DIR": f"{scratch}/data", "KX_PRETRAINED": "off"}
        where = [program, "shell", "--no-imports", "-c", "import kxsite; print(kxsite.__file__)"]
        loaded = subprocess.check_output(where, cwd=scratch, env=environment, text=True)
        assert Path(loaded).is_relative_to(program.parents[1]), f"{loaded} is not the installed copy"

        command = [program, "serve", "--port", "0"]
        with subprocess.Popen(command, cwd=scratch, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                said = "".join(_until_started(server))
                with httpx.Client(base_url=re.search(r"running at (\S+)", said)[1], trust_env=False, timeout=60) as web:
                    do_the_main_job(web, re.search(r"Password: (\S+)", said)[1])
                    search_the_samples(web)
            finally:
                server.terminate()
    print(f"{program} works.")


def do_the_main_job(web: httpx.Client, password: str) -> None:
    _submit(web, "/sign-in/", {"username": "curator", "password": password})
    for page in ("/", "/admin/", "/api/docs"):
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', web.get(page).raise_for_status().text)
        assert assets, f"{page} has no styles"
        for asset in assets:
            web.get(asset).raise_for_status()
    _submit(web, "/datasets/~upload/", {}, files={"upload": ("beetles.csv", BEETLES)})
    _wait_for(web, "/datasets/beetles/manage/", 'value="publish"')
    _submit(web, "/datasets/beetles/manage/change", {"action": "publish"}, form_at="/datasets/beetles/manage/")
    web.cookies.clear()
    found = web.post("/api/datasets/beetles/search", json={"text": "green garden"}).raise_for_status().json()
    assert found["results"][0]["label"] == "Rose chafer", found


def search_the_samples(web: httpx.Client) -> None:
    """They need the demo data, and the pages need the block classifier's weights."""
    _wait_for(web, "/datasets/sample-animals/?q=rosettes", "Jaguar")
    _wait_for(web, "/api/libraries/samples/pages/search?q=purr", "Why cats purr")


def _until_started(server: subprocess.Popen):
    for line in server.stdout:
        yield line
        if "Ctrl-C" in line:
            return
    sys.exit("The server did not start.")


def _submit(web: httpx.Client, path: str, fields: dict, form_at: str = "", **options) -> None:
    form = web.get(form_at or path).raise_for_status()
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', form.text)[1]
    origin = {"Origin": str(web.base_url).rstrip("/")}
    reply = web.post(path, data=fields | {"csrfmiddlewaretoken": token}, headers=origin, **options)
    assert reply.status_code == 302, f"{path} answered {reply.status_code}"


def _wait_for(web: httpx.Client, path: str, text: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while text not in (reply := web.get(path)).text:
        assert reply.status_code != 500 and time.monotonic() < deadline, f"{path} never showed {text}"
        time.sleep(0.5)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
