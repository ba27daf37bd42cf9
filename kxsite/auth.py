"""Who may do what. A curator may change every collection, and an editor only those that name them as one."""

from typing import Any, TypeVar

from django.apps import apps
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db.models import ForeignKey, Model, QuerySet

Account = AbstractBaseUser | AnonymousUser
Rows = TypeVar("Rows", bound=QuerySet)

ACCOUNTS_APP, TOKENS_APP = "auth", "tokens"


class CuratorBackend(ModelBackend):
    """Grants curators every permission but those over accounts, which are checked as Django always checks them.

    Editors get permissions over kinds of row, and the admin site keeps them to their own rows of each kind.
    """

    def has_perm(self, user_obj: Any, perm: str, obj: Any = None) -> bool:
        if is_curator(user_obj):
            return perm.partition(".")[0] != ACCOUNTS_APP or super().has_perm(user_obj, perm, obj)
        return perm in _editors_permissions(user_obj)

    def has_module_perms(self, user_obj: Any, app_label: str) -> bool:
        if is_curator(user_obj):
            return app_label != ACCOUNTS_APP or super().has_module_perms(user_obj, app_label)
        return any(perm.startswith(f"{app_label}.") for perm in _editors_permissions(user_obj))


def is_curator(user: Account) -> bool:
    return user.is_active and getattr(user, "is_staff", False)


def can_edit(user: Account, collection: Model) -> bool:
    return is_curator(user) or collection.pk in edited_ids(user).get(type(collection), ())


def can_edit_any(user: Account) -> bool:
    return is_curator(user) or bool(edited_ids(user))


def edited_ids(user: Any) -> dict[type[Model], set[int]]:
    """Of the collections that name the user as an editor, by kind. They are read once in a request."""
    if not user.is_active:
        return {}
    if not hasattr(user, "_edited_ids"):
        kinds = filter(_is_collection, apps.get_models())
        found = {kind: set(kind._default_manager.filter(editors=user).values_list("pk", flat=True)) for kind in kinds}
        user._edited_ids = {kind: ids for kind, ids in found.items() if ids}
    return user._edited_ids


def editable_rows(user: Account, rows: Rows) -> Rows:
    """The rows that are, or belong to, a collection that the user can edit. Other rows are for curators."""
    if is_curator(user):
        return rows.all()
    if (owner := owner_of(rows.model)) is None:
        return rows.none()
    kind, lookup = owner
    return rows.filter(**{f"{lookup}__in": edited_ids(user).get(kind, ())})


def owner_of(model: type[Model]) -> tuple[type[Model], str] | None:
    """The kind of collection that each row of a model belongs to, and the lookup of that collection's id."""
    if _is_collection(model):
        return model, "pk"
    for link in model._meta.concrete_fields:
        if isinstance(link, ForeignKey) and not link.null and (owner := owner_of(link.related_model)):
            return owner[0], f"{link.name}__{owner[1]}"
    return None


def _is_collection(model: type[Model]) -> bool:
    return hasattr(model, "editors")  # `Collection` itself imports this module


def _editors_permissions(user: Any) -> set[str]:
    if not (edited := edited_ids(user)):
        return set()
    if not hasattr(user, "_editors_permissions"):
        user._editors_permissions = {
            f"{model._meta.app_label}.{verb}_{model._meta.model_name}"
            for model in apps.get_models()
            if model._meta.app_label == TOKENS_APP or ((owner := owner_of(model)) and owner[0] in edited)
            for verb in ("view", "change", *(() if _is_collection(model) else ("add", "delete")))
        }
    return user._editors_permissions
