import errno
import socket
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from kxsite import accounts, server
from kxsite.collections import maintenance
from kxsite.jobs.supervisor import supervised_workers
from kxsite.server import require_redis_if_configured, until_stopped


class Command(BaseCommand):
    help = "Runs the site and, unless REDIS_URL is set, its workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port (default: %(default)s)")
        parser.add_argument("--no-demo", action="store_true", help="do not load the samples")

    def handle(self, *args: Any, host: str, port: int, no_demo: bool, **options: Any) -> None:
        require_redis_if_configured()
        workers = nullcontext() if settings.REDIS_URL else supervised_workers()
        with until_stopped(), _listen(host, port) as listener:
            settings.ALLOWED_HOSTS.append(server.local_host(listener))
            maintenance.catch_up()
            if not no_demo:
                maintenance.load_demo_once()
            web_server = server.create_server(listener)
            self._announce(listener, accounts.create_first_curator())
            with workers:  # last, as their own start would compete with this one for the processor
                web_server.run([listener])

    def _announce(self, listener: socket.socket, password: str | None) -> None:
        host, port = listener.getsockname()[:2]
        lines = [f"KX is running at http://{server.local_host(listener)}:{port}/"]
        if settings.PUBLIC_URL:
            lines.append(f"Public address: {settings.PUBLIC_URL}/")
        elif host in ("0.0.0.0", "::"):
            lines.append("Other machines are refused until KX_PUBLIC_URL holds the address that they use.")
        lines.append(f"Data folder: {settings.DATA_DIR}")
        if password:
            lines += [f"Username: {accounts.CURATOR}", f"Password: {password}"]
            lines.append("The password is shown only now. `kxsite reset_password` makes a new one.")
        if settings.REDIS_URL:
            lines.append("REDIS_URL is set, so jobs wait for a `kxsite worker`.")
        self.stdout.write("\n".join([*lines, "Press Ctrl-C to stop."]))
        self.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError("--port must be between 0 and 65535.")
    try:
        return server.listen(host, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use. Stop what uses it, or choose another with --port.") from error
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}") from error
