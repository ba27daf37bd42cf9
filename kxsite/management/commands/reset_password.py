from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError

from kxsite import accounts


class Command(BaseCommand):
    help = "Gives an account a new random password, prints it, and ends its sessions and API tokens."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", default=accounts.CURATOR, help="default: %(default)s")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        try:
            password = accounts.reset_password(username)
        except User.DoesNotExist:
            raise CommandError(f"There is no account named {username!r}.") from None
        self.stdout.write(f"Username: {username}\nPassword: {password}")
