"""Each dataset as a service of the Reconciliation API 0.2, which OpenRefine calls."""

from typing import Annotated, Any, TypeVar

from django.http import HttpRequest
from django.urls import reverse
from ninja import Form, Query, Router
from ninja.errors import HttpError
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from kxsite.engine.text.query import MAX_QUERY_LENGTH
from kxsite.engine.text.words import folded
from kxsite.publishing.embedding import PREFIX
from kxsite.web.addresses import absolute_url
from rdfsearch.engine.features.matrix import VALUES_READ
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.index.facts import is_shown_facet, is_shown_value
from rdfsearch.engine.query.lookup import MAX_CLUES
from rdfsearch.engine.ranking import reconciliation
from rdfsearch.models import Dataset
from rdfsearch.services.builds import open_dataset

BATCH_SIZE = 100
MAX_VALUES = 1000  # of all the properties in a batch
MAX_IDS = 1000
CANDIDATES, MAX_CANDIDATES = 5, 50
SUGGESTIONS, MAX_CURSOR = 20, 1000
DESCRIPTION_LENGTH = 150
PREVIEW_SIZE = {"width": 400, "height": 140}
TYPE = "entity"  # a dataset searches one class

router = Router(tags=["reconciliation"], auth=None)
Json = dict[str, Any]
Prefix = Annotated[str, Query(max_length=MAX_QUERY_LENGTH)]
Cursor = Annotated[int, Query(ge=0, le=MAX_CURSOR)]
T = TypeVar("T")


class Reconciled(BaseModel):
    id: str
    name: str = ""


Value = str | bool | int | float | Reconciled | None


class Property(BaseModel):
    pid: str
    v: Value | list[Value]

    @property
    def values(self) -> list[Value]:
        return self.v if isinstance(self.v, list) else [self.v]


class NameQuery(BaseModel):
    query: Annotated[str, Field(max_length=MAX_QUERY_LENGTH)] = ""
    limit: Annotated[int, Field(ge=1)] = CANDIDATES
    properties: list[Property] = []


class Column(BaseModel):
    id: str


class Extension(BaseModel):
    ids: Annotated[list[str], Field(max_length=MAX_IDS)]
    properties: Annotated[list[Column], Field(max_length=MAX_CLUES)]


_BATCH, _EXTENSION = TypeAdapter(dict[str, NameQuery]), TypeAdapter(Extension)


@router.get("/{slug:slug}/reconcile", url_name="reconcile")
def reconcile(request: HttpRequest, slug: str, queries: str = "", extend: str = "") -> Json:
    """The service's manifest, or the answer to a batch of `queries` or to `extend`, each of which is JSON."""
    dataset, index = open_dataset(request, slug)
    if queries:
        return _results(dataset, index, _parsed(_BATCH, "queries", queries))
    return _extended(index, _parsed(_EXTENSION, "extend", extend)) if extend else _manifest(request, dataset)


@router.post("/{slug:slug}/reconcile", url_name="reconcile")
def reconcile_form(request: HttpRequest, slug: str, queries: Form[str] = "", extend: Form[str] = "") -> Json:
    """The same for a form, as OpenRefine sends it."""
    if not (queries or extend):
        raise HttpError(422, "Send a form with the field `queries` or `extend`.")
    return reconcile(request, slug, queries, extend)


@router.get("/{slug:slug}/reconcile/suggest/entity")
def suggest_entities(request: HttpRequest, slug: str, prefix: Prefix = "", cursor: Cursor = 0) -> Json:
    """Entities with a name that starts so, and then those with a name that is like it."""
    index, end = open_dataset(request, slug)[1], cursor + SUGGESTIONS
    alike = (candidate.entity for candidate in reconciliation.reconcile(index, prefix, [], end))
    found = [at for at in dict.fromkeys([*index.texts.starting(prefix, end), *alike]) if at not in index.stubs]
    return {"result": [_entity(index, entity) for entity in found[cursor:end]]}


@router.get("/{slug:slug}/reconcile/suggest/property")
def suggest_properties(request: HttpRequest, slug: str, prefix: Prefix = "", cursor: Cursor = 0) -> Json:
    """Facets with a word that starts so."""
    facets = _properties(open_dataset(request, slug)[1])
    return {"result": [it for it in facets if f" {folded(prefix)}" in f" {folded(it['name'])}"][cursor:][:SUGGESTIONS]}


@router.get("/{slug:slug}/reconcile/properties")
def propose_properties(request: HttpRequest, slug: str, limit: Annotated[int, Query(ge=1)] = MAX_CLUES) -> Json:
    """The facets that can be added to a table as columns."""
    return {"type": TYPE, "limit": limit, "properties": _properties(open_dataset(request, slug)[1])[:limit]}


def _manifest(request: HttpRequest, dataset: Dataset) -> Json:
    service = absolute_url(request, reverse("api:reconcile", args=[dataset.slug]))
    entities = absolute_url(request, f"{dataset.get_absolute_url()}entities/")
    manifest: Json = {
        "versions": ["0.2"],
        "name": dataset.title,
        "identifierSpace": entities,
        "schemaSpace": "https://schema.org/Thing",
        "documentation": absolute_url(request, dataset.get_absolute_url()),
        "defaultTypes": [_type(dataset)],
        "batchSize": BATCH_SIZE,
        "view": {"url": entities + "{{id}}"},
        "suggest": {
            kind: {"service_url": service, "service_path": f"/suggest/{kind}"} for kind in ("entity", "property")
        },
        "extend": {"propose_properties": {"service_url": service, "service_path": "/properties"}},
    }
    if not dataset.is_public:  # and so it cannot be framed, as a preview is
        return manifest | {"authentication": {"type": "apiKey", "in": "header", "name": "Authorization"}}
    preview = absolute_url(request, PREFIX + dataset.get_absolute_url()) + "entities/{{id}}/preview"
    return manifest | {"preview": {"url": preview, **PREVIEW_SIZE}}


def _results(dataset: Dataset, index: DatasetIndex, batch: dict[str, NameQuery]) -> Json:
    if len(batch) > BATCH_SIZE:
        raise HttpError(413, f"Send at most {BATCH_SIZE} queries in a batch.")
    if sum(len(said.values) for query in batch.values() for said in query.properties) > MAX_VALUES:
        raise HttpError(413, f"Send at most {MAX_VALUES:,} values of properties in a batch.")

    def result(query: NameQuery) -> list[Json]:
        traits = [(_facet(index, said.pid), _texts(said.values)) for said in query.properties]
        given = [(facet, values) for facet, values in traits if values]
        return [
            _entity(index, found.entity)
            | {"type": [_type(dataset)], "score": round(100 * found.score, 1), "match": found.is_match}
            for found in reconciliation.reconcile(index, query.query, given, min(query.limit, MAX_CANDIDATES))
        ]

    return {key: {"result": result(query)} for key, query in batch.items()}


def _extended(index: DatasetIndex, asked: Extension) -> Json:
    """An id that is no longer in the data has empty cells."""
    facets = {column.id: _facet(index, column.id) for column in asked.properties}
    rows = {key: _row(index, index.entity_by_key(key), facets) for key in asked.ids}
    meta = [{"id": name, "name": index.features.facets[facet].label} for name, facet in facets.items()]
    return {"meta": meta, "rows": rows}


def _row(index: DatasetIndex, entity: int | None, facets: dict[str, int]) -> Json:
    if entity is None:
        return {name: [] for name in facets}
    features = index.features
    stated, numbers = features.first_in_each_facet(features.stated(entity)), features.numbers_of(entity)

    def cells(facet: int) -> list[Json]:
        if facet not in numbers:
            own = stated[features.facet[stated] == facet].tolist()
            return [{"str": name} for name in sorted(index.feature_name(at) for at in own if is_shown_value(index, at))]
        if features.facets[facet].has_spans and numbers[facet][1:]:
            return [{"str": text} for text in features.numbers_written(facet, numbers[facet])]
        return [{"int": int(it)} if it.is_integer() else {"float": it} for it in numbers[facet][:VALUES_READ]]

    return {name: cells(facet) for name, facet in facets.items()}


def _parsed(adapter: TypeAdapter[T], field: str, text: str) -> T:
    try:
        return adapter.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        raise HttpError(422, f"{'.'.join(map(str, [field, *first['loc']]))}: {first['msg']}.") from error


def _facet(index: DatasetIndex, name: str) -> int:
    """By its id, or by its name."""
    features = index.features
    if name in features.facet_by_key:
        return features.facet_by_key[name]
    if f" {folded(name)}" not in features.facet_words:
        raise HttpError(422, f"This dataset has no property “{name[:100]}”.")
    return features.facet_words.index(f" {folded(name)}")


def _texts(values: list[Value]) -> list[str]:
    """Without empty cells. A cell that another service has reconciled is known here only by its name."""
    spelled = (
        text
        for value in values
        if value is not None
        for text in ([value.id, value.name] if isinstance(value, Reconciled) else [str(value)])
    )
    cased = (text.lower() if text in ("True", "False") else text.strip()[:MAX_QUERY_LENGTH] for text in spelled)
    return list(filter(None, cased))


def _properties(index: DatasetIndex) -> list[Json]:
    facets = map(index.features.facets.__getitem__, index.features.in_order)
    return [{"id": facet.key, "name": facet.label} for facet in facets if is_shown_facet(facet)]


def _entity(index: DatasetIndex, entity: int) -> Json:
    node = index.node(entity)
    about = index.labels.subtitle(index.graph, node) or index.description(node)[:DESCRIPTION_LENGTH]
    return {"id": index.entity_key(entity), "name": index.entity_name(entity), "description": about}


def _type(dataset: Dataset) -> Json:
    return {"id": TYPE, "name": dataset.title}
