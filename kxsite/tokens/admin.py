from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from kxsite.tokens.models import Token


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):
    """Curators and editors make tokens for themselves alone. A superuser can also revoke anyone's."""

    list_display = ["name", "owner", "created_at", "used_at"]
    fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        tokens = super().get_queryset(request).select_related("owner")
        return tokens if getattr(request.user, "is_superuser", False) else tokens.filter(owner__pk=request.user.pk)

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.owner = request.user
        obj.secret = obj.issue()

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        # Shown in this response itself: a message would carry the secret through a cookie or the session's row.
        context = self.admin_site.each_context(request) | {"title": f"API token “{obj}”", "secret": obj.secret}
        return TemplateResponse(request, "admin/tokens/made.html", context)
