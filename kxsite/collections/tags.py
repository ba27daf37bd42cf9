"""Filters and tags that every template has."""

from django import template

from kxsite.auth import can_edit, can_edit_any

register = template.Library()
register.filter(can_edit)
register.filter(can_edit_any)
