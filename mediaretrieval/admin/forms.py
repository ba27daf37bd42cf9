"""Forms that notice what another curator did while they were open."""

from functools import cached_property
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from mediaretrieval.fields import TagsField, read_tags
from mediaretrieval.models import Library
from mediaretrieval.services.edits.writing import Values, carry_over


class SharedForm(forms.ModelForm):
    """Saves only what its curator changed, and asks before replacing what someone else changed meanwhile.

    Each field travels with a hidden copy of the value that the curator saw. Validate and save in one transaction.
    """

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.edited: Values = {}
        for name, field in self.fields.items():
            field.show_hidden_initial = True
            field.widget.attrs.setdefault("aria-label", self[name].label)

    def clean(self) -> None:
        columns = {field.name for field in self.instance._meta.fields} - {"id"}
        names = [name for name in self.changed_data if name in self.cleaned_data and name in columns]
        if not names:
            return
        (self.instance if isinstance(self.instance, Library) else self.instance.library).lock()
        current = type(self.instance).objects.filter(pk=self.instance.pk).values(*names).first()
        if current is None:
            raise ValidationError("It has just been deleted.")
        for name in names:
            self._reconcile(name, current[name])

    def _reconcile(self, name: str, current: Any) -> None:
        field, typed, seen_key = self.fields[name], self.cleaned_data[name], self.add_initial_prefix(name)
        seen = self.data.get(seen_key, "")
        if isinstance(field, TagsField):
            self.edited[name] = carry_over(read_tags(seen), typed, current)
        elif typed == current or not field.has_changed(current, seen):
            self.edited[name] = typed
        else:
            self.add_error(name, f"Someone has changed this to “{current}”. Save again to replace it with yours.")
            data = dict(self.data.items())
            self.data = data | {seen_key: str(current)}


class RowsFormSet(forms.BaseModelFormSet):
    """The rows of a list that is edited in place, less any that were deleted while it was open."""

    def add_fields(self, form: Any, index: int | None) -> None:
        # Django's own field would query for each row, and put a deleted row's error where nobody can see it.
        form.fields["id"] = forms.IntegerField(initial=form.instance.pk, widget=forms.HiddenInput)

    @cached_property
    def _all_forms(self) -> list[Any]:
        return list(super().forms)

    @property
    def forms(self) -> list[Any]:
        return [form for form in self._all_forms if form.instance.pk]

    def clean(self) -> None:
        if any(set(form.changed_data) - {"id"} for form in self._all_forms if not form.instance.pk):
            raise ValidationError("A row that you edited has been deleted. Save again to keep your other changes.")


class SelectionForm(forms.Form):
    """Confirms an action. "Select all" is a query, so it is confirmed again if it comes to hold other rows."""

    verb = "Apply"
    explanation = ""
    count = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Any, count: int) -> None:
        self.selection_changed = data is not None and data.get("count") != str(count)
        super().__init__(data and data.dict() | {"count": count}, initial={"count": count})

    def clean(self) -> None:
        if self.selection_changed:
            raise ValidationError("The selection has changed since you made it. Check the number and confirm again.")
