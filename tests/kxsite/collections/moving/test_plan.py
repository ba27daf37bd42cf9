"""If one of these fails, decide in the app's `services/moving.py` what becomes of the new model, field or folder."""

import re

import pytest
from django.contrib.auth.models import User
from django.db.models import JSONField

from kxsite.backup import rows
from kxsite.collections.models import collection_models
from kxsite.collections.moving.plan import links, plan_of
from rdfsearch.services import pictures
from tests.kxsite.sites import ROOT

each_plan = pytest.mark.parametrize("plan", [*map(plan_of, collection_models())], ids=lambda plan: plan.model.plural)
JSON_WITHOUT_IDS = {
    "datasets": {
        "Source": "choices signature",
        "SourceFile": "choices notes previews",
        "Override": "base anchors file_values",
        "Edit": "changes",
        "Judgment": "description marks",
    },
    "libraries": {"Item": "tags imported", "Extraction": "blocks", "Upload": "files for_all notes", "Outcome": "notes"},
}


@each_plan
def test_every_related_model_is_carried_or_left_on_purpose(plan):
    carried = set(plan.models())
    related = {model for model in rows.models() if model._meta.app_label == plan.model._meta.app_label}
    related |= {model for model in rows.models() for link in links(model) if link.related_model in carried}
    related |= {link.related_model for model in carried for link in links(model)}
    assert related - carried == {User, *plan.models_left}
    assert all(model._meta.auto_field or model._meta.pk.related_model in carried for model in carried)


@each_plan
def test_json_is_renumbered_or_known_to_name_no_row(plan):
    found = {
        model.__name__: " ".join(field.name for field in model._meta.fields if isinstance(field, JSONField))
        for model in plan.models()
        if model not in plan.renumber
    }
    assert {name: fields for name, fields in found.items() if fields} == JSON_WITHOUT_IDS[plan.model.plural]


@each_plan
def test_every_stored_folder_is_carried_or_left_on_purpose(plan):
    sources = [*(ROOT / "kxsite").rglob("*.py"), *(ROOT / plan.model._meta.app_label).rglob("*.py")]
    pattern = r'(?:collection|dataset|library)\.folder(?: / |\.glob\(|\.joinpath\()f?"([^"/]+)'
    names = {name for path in sources for name in re.findall(pattern, path.read_text("utf-8"))}
    names |= {pictures.FETCHED, pictures.UPLOADED} if plan.model._meta.app_label == "rdfsearch" else set()
    assert names | {"cover"} == {*plan.folders, *plan.folders_left, "builds"}
