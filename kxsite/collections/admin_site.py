"""The admin site. It keeps an editor to their own collections, whatever is registered with it."""

from functools import wraps
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase

from kxsite.auth import TOKENS_APP, can_edit_any, editable_rows, is_curator, owner_of

# The site's own pages that show only what the account's permissions allow.
OPEN_PAGES = ("index", "app_list", "autocomplete", "jsi18n", "logout", "password_change", "password_change_done")


class ScopedRows(admin.ModelAdmin):
    """Goes in front of a registered class, so that no override of these methods can widen what they give."""

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return editable_rows(request.user, super().get_queryset(request))

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        field: Any = super().formfield_for_dbfield(db_field, request, **options)
        if hasattr(field, "queryset"):
            field.queryset = editable_rows(request.user, field.queryset)
        return field

    def get_view_on_site_url(self, obj: Any = None) -> str | None:
        """Django's link is to a page that redirects to any row at all, and so is for curators."""
        return obj.get_absolute_url() if self.view_on_site and hasattr(obj, "get_absolute_url") else None


class ScopedRelationFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[tuple[Any, Any]]:
        return [(row.pk, str(row)) for row in editable_rows(request.user, field.related_model._default_manager.all())]


admin.FieldListFilter.register(lambda field: field.is_relation, ScopedRelationFilter, take_priority=True)


class ScopedAdminSite(admin.AdminSite):
    site_title = "Administration"
    site_url = None  # the header has a plainer way back

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        for model in [model_or_iterable] if isinstance(model_or_iterable, type) else model_or_iterable:
            chosen = admin_class or admin.ModelAdmin
            if owner_of(model):
                chosen = type(chosen.__name__, (ScopedRows, chosen), {"__module__": chosen.__module__})
            super().register(model, chosen, **options)

    def has_permission(self, request: HttpRequest) -> bool:
        return can_edit_any(request.user)

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **route: Any) -> HttpResponseBase:
            if not (is_curator(request.user) or self._is_for_this_editor(request)):
                raise PermissionDenied
            return view(request, *args, **route)

        return super().admin_view(guarded, cacheable)

    def get_log_entries(self, request: HttpRequest) -> QuerySet:
        """“Recent actions” would go on naming the rows of a collection that an editor has left."""
        return editable_rows(request.user, super().get_log_entries(request))

    def _is_for_this_editor(self, request: HttpRequest) -> bool:
        """A page that an app adds under a model is for the editors of the row that its `pk` names."""
        match: Any = request.resolver_match
        if model_admin := getattr(match.func, "model_admin", None):  # one of Django's, which also checks permissions
            return isinstance(model_admin, ScopedRows) or model_admin.opts.app_label == TOKENS_APP
        if match.url_name in OPEN_PAGES:
            return True
        return "pk" in match.kwargs and any(
            editable_rows(request.user, model._default_manager.filter(pk=match.kwargs["pk"])).exists()
            for model in self._registry
            if match.route.startswith(f"admin/{model._meta.app_label}/{model._meta.model_name}/")
        )
