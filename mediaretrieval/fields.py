"""Form fields whose value is the same however a browser or a person spaced it."""

from typing import Any

from django import forms

from kxsite.engine.formats.text import clean
from mediaretrieval.engine.dates import iso_date
from mediaretrieval.engine.images.annotation import distinct_tags, quoted_tag, split_tags

TAG_SEPARATORS = ",;"


class TextField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 3})

    def to_python(self, value: Any) -> str:
        return clean(super().to_python(value) or "")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class TagsField(TextField):
    """Cleans to a list of tags."""

    def prepare_value(self, value: Any) -> Any:
        return write_tags(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> str:
        return write_tags(read_tags(self.prepare_value(value) or ""))

    def clean(self, value: Any) -> list[str]:
        return read_tags(super().clean(value))


def read_tags(text: str) -> list[str]:
    return distinct_tags(split_tags(clean(text), TAG_SEPARATORS))


def write_tags(tags: list[str]) -> str:
    return ", ".join(quoted_tag(tag, TAG_SEPARATORS) for tag in tags)


class DateField(forms.CharField):
    """A year, a month or a day in any clear spelling, as ISO 8601."""

    def to_python(self, value: Any) -> str:
        typed = super().to_python(value) or ""
        date = iso_date(typed)
        if typed and not date:
            raise forms.ValidationError("Write a date such as 2012, June 2012 or 2012-06-03.")
        return date
