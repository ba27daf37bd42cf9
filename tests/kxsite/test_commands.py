"""The command line and the server, as an operator meets them."""

import re
import socket
import stat
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.kxsite.sites import ROOT, Site


@pytest.fixture
def new_site(tmp_path):
    with Site(tmp_path) as site:
        yield site


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KX_DATA_DIR", __file__),
        ("KX_RATE_LIMIT", "fast"),
        ("KX_PRETRAINED", "maybe"),
        ("KX_PUBLIC_URL", "kx.example.org"),
        ("KX_PUBLIC_URL", "https://example.org/kx"),
        ("DATABASE_URL", "mysql://me:hunter2@localhost/kx"),
        ("REDIS_URL", "redis://:hunter2@localhost:port"),
    ],
)
def test_bad_setting_is_named_without_a_traceback_or_a_password(new_site, name, value):
    result = new_site.run("reset_password", **{name: value})
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith(f"KX cannot start. {name} must")
    assert result.stderr.count("\n") == 1 and "hunter2" not in result.stderr


def test_commands_start_together_on_an_empty_private_data_folder(new_site):
    program = "from django.conf import settings; from kxsite.jobs.models import Job\n"
    program += "print(Job.objects.count(), settings.SECRET_KEY)"
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: new_site.run("shell", "--no-imports", "-c", program), range(4)))

    key = (new_site.data_dir / "secret-key").read_text()
    assert {(result.stdout, result.stderr) for result in results} == {(f"0 {key}\n", "")}
    modes = [stat.S_IMODE((new_site.data_dir / name).stat().st_mode) for name in ("", "secret-key", "kx.sqlite3")]
    assert modes == [0o700, 0o600, 0o600]


def test_help_imports_nothing_heavy(new_site):
    result = new_site.run("--help", PYTHONPROFILEIMPORTTIME="1")
    imported = set(re.findall(r"\| +(\w+)$", result.stderr, re.MULTILINE))
    assert "serve" in result.stdout and "django" in imported
    assert not imported & {"celery", "sklearn", "torch"}


def test_taken_port_gets_a_clear_message(new_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = new_site.run("serve", "--port", taken.getsockname()[1])
    assert (result.returncode, result.stdout) == (1, "")
    assert re.fullmatch(r"CommandError: Port \d+ is in use\..*\n", result.stderr)


def test_password_is_shown_once_and_the_demo_waits_for_a_start_that_wants_it(new_site):
    seen = []
    for demo in (False, True):
        new_site.start(demo=demo, migrated=False).stop()
        seen.append(("Password:" in new_site.log.read_text(), (new_site.data_dir / "demo-offered").exists()))
    assert seen == [(True, False), (False, True)]


def test_behind_a_proxy_the_public_address_and_each_client_are_known(tmp_path):
    with Site(tmp_path, KX_PUBLIC_URL="https://kx.example.org", KX_RATE_LIMIT="1/day") as site:
        url = f"{site.start().url}/sign-in/"

        def get(host, client):
            return httpx.get(url, headers={"Host": host, "X-Forwarded-For": client}, trust_env=False)

        assert "Secure" in get("kx.example.org", "192.0.2.1").headers["Set-Cookie"]
        assert get("kx.example.org", "192.0.2.1").status_code == 429
        assert get("kx.example.org", "192.0.2.2").status_code == 200
        assert get("other.example.org", "192.0.2.3").status_code == 400


def test_docs_name_every_setting_and_command_of_the_site():
    docs = (ROOT / "docs/reference/commands.md").read_text()
    names = re.findall(r'"(KX_\w+|\w+_URL)"', (ROOT / "kxsite/environment.py").read_text())
    names += [path.stem for path in (ROOT / "kxsite/management/commands").glob("[a-z]*.py")]
    assert len(set(names)) >= 9
    assert [name for name in names if f"`{name}" not in docs] == []
