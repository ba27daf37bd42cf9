"""The page on which a curator names the site and chooses how it looks."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from kxsite.forms import PictureField
from kxsite.models import SiteProfile
from kxsite.publishing import profile

LOGO_SIDE = 320


class SiteProfileForm(forms.ModelForm):
    new_logo = PictureField(LOGO_SIDE, label="Logo", help_text="It stands beside the name, on white where it is clear.")
    remove_logo = forms.BooleanField(required=False)

    class Meta:
        widgets = {"colour": forms.ColorInput, "introduction": forms.Textarea({"rows": 4})}


@admin.register(SiteProfile)
class SiteProfileAdmin(admin.ModelAdmin):
    form = SiteProfileForm
    readonly_fields = ["present_logo"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ["name", "introduction", "colour", "new_logo", *(["present_logo", "remove_logo"] if obj.logo else [])]

    def present_logo(self, obj: SiteProfile) -> str:
        return format_html('<img class="thumbnail" src="{}?v={}" alt="">', reverse("logo"), obj.saved_at.timestamp())

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:kxsite_siteprofile_change", SiteProfile.ID)

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> SiteProfile:
        return profile.stored()

    def save_model(self, request: HttpRequest, obj: SiteProfile, form: Any, change: bool) -> None:
        obj.logo = form.cleaned_data["new_logo"] or (b"" if form.cleaned_data["remove_logo"] else obj.logo)
        obj.save()
        transaction.on_commit(profile.forget)
