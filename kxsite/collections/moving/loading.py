"""Copying an export's rows into the site, under new ids and in short transactions."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import connections
from django.db.models import Field, JSONField, Model, QuerySet

from kxsite.backup import archive, rows
from kxsite.collections.models import Collection
from kxsite.collections.moving.ids import Ids
from kxsite.collections.moving.plan import GONE, Plan, links
from kxsite.collections.moving.unpacking import Unpacked, altered
from kxsite.collections.turns import Turns

BATCH_BYTES = 4 << 20


class Loader:
    """New ids keep the order of the old, on which a history depends."""

    def __init__(self, plan: Plan, source: Unpacked, collection: Collection, turns: Turns) -> None:
        self._plan, self._source, self._turns = plan, source, turns
        self._site = connections["default"]
        self._models = plan.models()
        self._old = {model: Ids(self._stored(model)) for model in self._models}
        self._new: dict[type[Model], Sequence[int]] = {plan.model: [collection.pk]}
        accounts = dict(User.objects.values_list("username", "pk"))
        self._authors = {pk: accounts.get(name) for pk, name in self._stored(User).values_list("pk", "username")}

    def load(self, progress: archive.OnProgress) -> rows.Row:
        """Returns the fields for the collection's own row, which is left as it is."""
        dependents, done, total = self._models[1:], 0, sum(map(len, self._old.values()))
        for model in dependents:
            if model._meta.auto_field:
                with self._turns.take():
                    self._new[model] = rows.reserve_ids(model, len(self._old[model]), self._site)
        for model in dependents:
            blank = dict.fromkeys(link.attname for link in self._forward_links(model))
            for batch in _batches(rows.prepared(model, row | blank, self._site) for row in self._rows(model)):
                progress((done := done + len(batch)) / total)
                with self._turns.take():
                    rows.insert(model, batch, self._site)
        for model in dependents:
            for link in self._forward_links(model):
                self._fill_in(model, link)
        [own], not_taken = self._rows(self._plan.model), self._plan.fields_not_taken()
        return {name: value for name, value in own.items() if name not in not_taken}

    def new_id(self, model: type[Model], old: Any) -> int:
        if model not in self._old or (rank := self._old[model].rank(old)) is None:
            return GONE
        owner = model._meta.pk.related_model
        return self.new_id(owner, old) if isinstance(owner, type) else self._new[model][rank]

    def _stored(self, model: type[Model]) -> QuerySet:
        return model._default_manager.using(self._source.database).order_by()

    def _rows(self, model: type[Model]) -> Iterator[rows.Row]:
        keys, renumber = links(model), self._plan.renumber.get(model)
        checked = [field for field in model._meta.local_concrete_fields if field.choices or type(field) is JSONField]
        for row in _paged(self._stored(model).values()):
            for field in checked:
                _check(field, row[field.attname])
            if auto := model._meta.auto_field:
                row[auto.attname] = self.new_id(model, row[auto.attname])
            row |= {link.attname: self._target(link, row[link.attname]) for link in keys}
            if renumber:
                renumber(row, self.new_id)
            yield row

    def _target(self, link: Any, old: Any) -> int | None:
        if old is None:
            return None
        if link.related_model is User:
            return self._authors.get(old)
        if (new := self.new_id(link.related_model, old)) == GONE:
            raise altered(f"one of its {link.model._meta.verbose_name_plural} names a row that it does not hold")
        return new

    def _forward_links(self, model: type[Model]) -> list[Any]:
        """To rows that may not be there yet."""
        return [link for link in links(model) if link.related_model in self._models[self._models.index(model) :]]

    def _fill_in(self, model: type[Model], link: Any) -> None:
        names = model._meta.db_table, link.column, str(model._meta.pk.column)
        table, column, key = map(self._site.ops.quote_name, names)
        pk, target = model._meta.pk.attname, link.attname
        linked = _paged(self._stored(model).exclude(**{target: None}).values(pk, target))
        for batch in _batches([self._target(link, row[target]), self.new_id(model, row[pk])] for row in linked):
            with self._turns.take(), self._site.cursor() as cursor:
                cursor.executemany(f"UPDATE {table} SET {column} = %s WHERE {key} = %s", batch)


def _paged(values: QuerySet[Any, Any]) -> Iterator[rows.Row]:
    """A cursor that an error left open would outlive its database, and complain of that on standard error."""
    rest = values = values.order_by("pk")
    while page := list(rest[: rows.BATCH]):
        rest = values.filter(pk__gt=page[-1][values.model._meta.pk.attname])
        yield from page


def _check(field: Field, value: Any) -> None:
    """What the database would take, but the code could not read."""
    if field.choices:
        fits = value in dict(field.flatchoices) or (field.blank and not value)
    else:
        fits = field.default not in (list, dict) or isinstance(value, field.default)
    if not fits:
        raise altered(f"one of its {field.model._meta.verbose_name_plural} has an impossible {field.verbose_name}")


def _batches(values: Iterable[list[Any]]) -> Iterator[list[list[Any]]]:
    batch: list[list[Any]] = []
    size = 0
    for row in values:
        batch.append(row)
        size += sum(len(value) for value in row if isinstance(value, str | bytes | memoryview))
        if len(batch) == rows.BATCH or size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
