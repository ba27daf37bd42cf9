"""What travels with a collection: every field of every row that would be deleted with it, unless its app says not."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from importlib import import_module
from typing import Any

from django.db.models import CASCADE, ForeignKey, Model, Q, QuerySet

from kxsite.backup import rows
from kxsite.collections.models import Collection

GONE = -1  # the new id of a row that was deleted before the export
NewId = Callable[[type[Model], Any], int]
# These belong to the site that has the collection.
NOT_TAKEN = ("id", "key", "slug", "is_public")


@dataclass
class Plan:
    """Each app has one, as `PLAN` in its `services/moving.py`."""

    model: type[Collection]
    folders: tuple[str, ...]
    folders_left: tuple[str, ...]  # apart from those of builds
    # The SHA-256 of each original that the rows name, and the folders whose files' names start with one.
    digests: Callable[[Any], Iterable[str]]
    folders_by_digest: tuple[str, ...]
    start: Callable[[Any], None]  # queues the builds, and the work that was unfinished
    models_left: tuple[type[Model], ...] = ()
    fields_left: tuple[str, ...] = ()  # of the collection, apart from the pointers to its builds
    # Each changes a row in place, if it names other rows by anything but a foreign key.
    renumber: Mapping[type[Model], Callable[[rows.Row, NewId], None]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.models_left += (self.model.editors.through,)  # accounts belong to the site
        self.folders += ("cover",)

    def models(self) -> list[type[Model]]:
        """The collection's own comes first, and each other after its owners."""
        found: list[type[Model]] = [self.model]
        others = [model for model in rows.models() if model not in self.models_left]
        for owner in found:
            found += [model for model in others if model not in found and owner in _owners(model).values()]
        graph = {model: [owner for owner in _owners(model).values() if owner in found] for model in found}
        return list(TopologicalSorter(graph).static_order())

    def rows_of(self, model: type[Model], collection: Collection) -> QuerySet:
        """Default managers leave out what has been deleted but not yet purged."""
        if model is self.model:
            return collection.row.order_by()
        is_owned, has_no_other, carried = Q(), Q(), self.models()
        for name, owner in _owners(model).items():
            if owner in carried:
                is_ours = Q(**{f"{name}__in": self.rows_of(owner, collection)})
                is_owned |= Q(**{f"{name}__isnull": False})
                has_no_other &= is_ours | Q(**{name: None}) if model._meta.get_field(name).null else is_ours
        return model._default_manager.filter(is_owned, has_no_other).order_by()

    def slots(self) -> list[Any]:
        from kxsite.collections.builds import BuildSlot  # numpy would slow down --help

        declared = vars(import_module(f"{self.model._meta.app_config.name}.services.builds"))
        return [slot for slot in declared.values() if isinstance(slot, BuildSlot)]

    def fields_not_taken(self) -> set[str]:
        """In the imported collection these stay as they were made."""
        pointers = {f"{slot.field}{end}" for slot in self.slots() for end in ("", "_format", "_revision")}
        return {*NOT_TAKEN, *self.fields_left, *pointers}


def plan_of(model: type[Collection]) -> Plan:
    return import_module(f"{model._meta.app_config.name}.services.moving").PLAN


def links(model: type[Model]) -> list[Any]:
    return [each for each in model._meta.local_concrete_fields if isinstance(each, ForeignKey)]


def _owners(model: type[Model]) -> dict[str, type[Model]]:
    return {
        link.name: link.related_model
        for link in links(model)
        if link.related_model is not model and (link.remote_field.on_delete is CASCADE or not link.null)
    }
