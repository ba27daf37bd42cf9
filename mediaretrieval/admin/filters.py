"""Narrowing a list to one of thousands of tags, clusters or items."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Func, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat, StrIndex
from django.http import HttpRequest

from kxsite.auth import editable_rows
from kxsite.collections.admin import MAX_ID_DIGITS
from mediaretrieval.models import Change, Cluster, Item


class TagLines(Func):
    """An item's tags as text, one to a line. The JSON's own text will not do: SQLite's escapes all but ASCII."""

    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "(SELECT group_concat(value, char(10)) FROM json_each(%(expressions)s))"
        return self.as_sql(compiler, connection, template=template, **context)

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "array_to_string(ARRAY(SELECT jsonb_array_elements_text(%(expressions)s)), chr(10))"
        return self.as_sql(compiler, connection, template=template, **context)


class TagFilter(admin.SimpleListFilter):
    """Shows only the chosen tag. Links elsewhere choose it."""

    title = parameter_name = "tag"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(tag, tag)] if (tag := self.value()) else []

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        lines = Concat(Value("\n"), TagLines("tags"), Value("\n"), output_field=TextField())
        return queryset.alias(position=StrIndex(lines, Value(f"\n{self.value()}\n"))).filter(position__gt=0)


class ChosenRowFilter(admin.SimpleListFilter):
    """Shows only the chosen row of `model`. Links elsewhere choose it."""

    model: Any

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        pk = self.value()
        if pk is None:
            return []
        if not pk.isdecimal() or len(pk) > MAX_ID_DIGITS:
            raise IncorrectLookupParameters
        return [(pk, str(editable_rows(request.user, self.model.objects.filter(pk=pk)).first() or "(deleted)"))]


class ClusterFilter(ChosenRowFilter):
    title = parameter_name = "cluster"
    model = Cluster

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(cluster=self.value())


class EditsOfItemFilter(ChosenRowFilter):
    title = parameter_name = "item"
    model: Any = Item

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(pk__in=Change.objects.filter(self.changes()).values("edit"))

    def changes(self) -> Q:
        return Q(item=self.value()) | Q(correction__item=self.value())


class EditsOfClusterFilter(EditsOfItemFilter):
    title = parameter_name = "cluster"
    model = Cluster

    def changes(self) -> Q:
        return Q(cluster=self.value())
