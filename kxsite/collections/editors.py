"""Naming a collection's editors. One who has no account gets one, with a link at which to choose its password."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.contrib.auth.views import PasswordResetConfirmView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.http import require_POST

from kxsite.access import curator_required
from kxsite.accounts import CURATOR
from kxsite.auth import can_edit_any, is_curator
from kxsite.collections.models import Collection
from kxsite.web.addresses import absolute_url

NAME_RULE = "A username has letters, digits and @ . + - _ but no spaces, as in first.last."


class EditorForm(forms.Form):
    username = UsernameField(
        max_length=150,
        validators=[UnicodeUsernameValidator(message=NAME_RULE)],
        help_text="Type the name of their account, or make one up. For a new name, you get a link to send them.",
        widget=forms.TextInput({"autocomplete": "off"}),
    )


class JoinView(PasswordResetConfirmView):
    template_name = "registration/join.html"
    post_reset_login = True
    success_url = "/"

    def get_user(self, uidb64: str) -> User | None:
        user: Any = super().get_user(uidb64)
        return user if user and _is_invited(user) and can_edit_any(user) else None


def editors_context(request: HttpRequest, collection: Collection) -> dict[str, Any]:
    if not is_curator(request.user):
        return {}
    users = collection.editors.order_by("username")
    return {
        "editors": [(user, _invitation(request, user) if _is_invited(user) else "") for user in users],
        "editor_form": EditorForm(auto_id="editor_%s"),
        "change_editors": reverse(f"{collection.plural}_editors", args=[collection.slug]),
    }


@curator_required
@require_POST
@transaction.atomic
def change(request: HttpRequest, slug: str, model: type[Collection]) -> HttpResponse:
    collection = get_object_or_404(model, slug=slug)
    form = EditorForm(request.POST)
    try:
        if not form.is_valid():
            raise forms.ValidationError(list(form.errors["username"]))
        verb = _remove if "remove" in request.POST else _add
        messages.success(request, verb(collection, form.cleaned_data["username"]))
    except forms.ValidationError as error:
        messages.error(request, f"The editors were not changed. {' '.join(error.messages)}")
    return redirect(collection.manage_url)


def _add(collection: Collection, name: str) -> str:
    user = User.objects.filter(username=name).first() or User.objects.filter(username__iexact=name).first()
    if name.lower() == CURATOR or (user and user.is_staff):  # `reset_password` makes that account a superuser
        raise forms.ValidationError(f"{name} is a curator, and can edit everything already.")
    if user and not user.is_active:
        raise forms.ValidationError(f"The account {user} is disabled.")
    collection.editors.add(user := user or User.objects.create_user(name))
    if _is_invited(user):
        return f"{user} is now an editor, and needs a password. Send them the link under “Editors” on this page."
    return f"{user} is now an editor, and finds {collection} on the home page after signing in."


def _remove(collection: Collection, name: str) -> str:
    for user in collection.editors.filter(username=name):
        collection.editors.remove(user)
        if _is_invited(user) and not can_edit_any(user):
            user.delete()  # or its link would work again if someone else were given the name
    return f"{name} is no longer an editor."


def _is_invited(user: User) -> bool:
    """Every curator sees an invitation, so it must never open an account that has been used or has other rights."""
    is_plain = user.is_active and not (user.is_staff or user.is_superuser)
    return is_plain and user.last_login is None and not user.has_usable_password()


def _invitation(request: HttpRequest, user: User) -> str:
    parts = urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)
    return absolute_url(request, reverse("join", args=parts))
