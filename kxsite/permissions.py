"""What the admin lets a curator do."""

from typing import Any

from django.contrib.auth.backends import ModelBackend

from kxsite.access import is_curator

ACCOUNTS_APP = "auth"


class CuratorBackend(ModelBackend):
    """Grants curators every permission but those over accounts, which are checked as Django always checks them."""

    def has_perm(self, user_obj: Any, perm: str, obj: Any = None) -> bool:
        return _curates(user_obj, perm.partition(".")[0]) or super().has_perm(user_obj, perm, obj)

    def has_module_perms(self, user_obj: Any, app_label: str) -> bool:
        return _curates(user_obj, app_label) or super().has_module_perms(user_obj, app_label)


def _curates(user: Any, app_label: str) -> bool:
    return is_curator(user) and app_label != ACCOUNTS_APP
