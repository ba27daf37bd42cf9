from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from kxsite import accounts
from kxsite.auth import can_edit_any
from kxsite.text import printable
from kxsite.tokens.models import Token


class Command(BaseCommand):
    help = "Makes, lists and revokes the tokens with which scripts use the API."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        create = verbs.add_parser("create", help="print a new token, which is shown only this once")
        create.add_argument("name", help="what will use it")
        create.add_argument("--user", default=accounts.CURATOR, help="its owner (default: %(default)s)")
        verbs.add_parser("list", help="list every token's number, name, owner and last use")
        verbs.add_parser("revoke", help="delete a token").add_argument("number", type=int, help="as `list` shows it")

    def handle(self, *args: Any, verb: str, **options: Any) -> None:
        if verb == "create":
            self.stdout.write(_create(options["name"], options["user"]))
        elif verb == "list":
            for token in Token.objects.select_related("owner"):
                used = f"used {token.used_at:%Y-%m-%d %H:%M} UTC" if token.used_at else "never used"
                self.stdout.write(f"{token.pk}\t{printable(token.name)}\t{token.owner}\t{used}")
        elif not Token.objects.filter(pk=options["number"]).delete()[0]:
            raise CommandError(f"There is no token number {options['number']}. `kxsite token list` shows them.")


def _create(name: str, username: str) -> str:
    owner = User.objects.filter(username=username).first()
    if owner is None or not can_edit_any(owner):
        raise CommandError(f"{username!r} is no curator or editor. `kxsite reset_password` makes the built-in account.")
    token = Token(name=name, owner=owner)
    try:
        token.clean_fields(exclude=["digest", "used_at"])
    except ValidationError as error:
        raise CommandError(f"The name will not do. {' '.join(error.messages)}") from error
    return token.issue()
