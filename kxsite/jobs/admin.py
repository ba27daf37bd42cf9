from django.contrib import admin
from django.http import HttpRequest

from kxsite.jobs.models import Job


@admin.register(Job)
class JobAdmin(admin.ModelAdmin):
    """Read-only: a job changes only through its claim, or through Cancel and Retry."""

    list_display = ["id", "title", "subject", "state", "stage", "created_at", "ended_at"]
    list_filter = ["state", "queue", "kind"]
    search_fields = ["title", "subject"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return False
