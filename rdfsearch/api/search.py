"""The JSON API for datasets."""

import math
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from django.http import Http404, HttpRequest, HttpResponse
from ninja import File, Query, Router, UploadedFile
from ninja.errors import HttpError

from kxsite.engine.formats.images import PhotoError
from rdfsearch.api import schemas
from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.classifiers.model_set import BEST_NETWORK
from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.graph.terms import iri_of, is_literal, text_of
from rdfsearch.engine.index.dataset_index import Catalogue
from rdfsearch.engine.query import lookup
from rdfsearch.engine.query.sentence import understand
from rdfsearch.engine.ranking.explain import Verdict, amount_text, clue_name, exact_count, verdicts
from rdfsearch.engine.ranking.photo_prior import Glimpse
from rdfsearch.engine.ranking.questions import next_question
from rdfsearch.engine.ranking.search import rank_of
from rdfsearch.models import Dataset
from rdfsearch.services.builds import NotReadyError, live_models, live_repertoire, open_dataset, visible_datasets
from rdfsearch.services.search import glimpse_of, search_dataset

JSON = "application/json; charset=utf-8"
router = Router(tags=["datasets"])
_VERDICTS = {kind.name.lower(): kind.value for kind in Verdict}


@router.get("", response=list[schemas.DatasetOut])
def list_datasets(request: HttpRequest) -> list[dict[str, Any]]:
    return [
        {"slug": found.slug, "title": found.title, "description": found.description, "entities": found.entity_count}
        for found in visible_datasets(request)
    ]


@router.post("/{slug:slug}/search", response=schemas.SearchOut)
def search(request: HttpRequest, slug: str, query: schemas.SearchIn) -> HttpResponse:
    """Rank the entities by features, words or both. A wrong feature lowers an entity and never removes it."""
    dataset, catalogue = _open(request, slug)
    glimpse = Glimpse.read(catalogue, query.photo) if query.photo else None
    if query.photo and glimpse is None:
        raise HttpError(422, "`photo` is not one that this dataset's `identify` gave.")
    return _search(dataset, catalogue, query, glimpse)


@router.post("/{slug:slug}/identify", response=schemas.SearchOut)
def identify(
    request: HttpRequest, slug: str, photo: File[UploadedFile], limit: Annotated[int, Query(ge=0, le=1000)] = 10
) -> HttpResponse:
    """Rank the entities by a photo, which is not kept. To refine the result, pass the reply's `photo` to a search."""
    dataset, catalogue = _open(request, slug)
    try:
        glimpse = glimpse_of(dataset, photo.read())
    except NotReadyError as error:
        raise HttpError(503, str(error)) from error
    except PhotoError as error:
        raise HttpError(422, str(error)) from error
    return _search(dataset, catalogue, schemas.SearchIn(limit=limit, photo=glimpse.token(catalogue)), glimpse)


@router.get("/{slug:slug}/facets", response=list[schemas.FacetOut])
def list_facets(request: HttpRequest, slug: str) -> list[dict[str, Any]]:
    """The predicates, paths and inverse links that are worth asking about, the most useful first."""
    features = _open(request, slug)[1].features
    return [
        {
            "id": facet.key,
            "label": facet.label,
            "predicates": facet.predicates,
            "numeric": bool(facet.scale),
            "entities": count,
        }
        for facet, count in zip(features.facets, features.known.sizes.tolist(), strict=True)
        if facet.askable
    ]


@router.get("/{slug:slug}/facets/{facet_id}", response=list[schemas.FeatureOut])
def list_features(
    request: HttpRequest,
    slug: str,
    facet_id: str,
    limit: Annotated[int, Query(ge=0, le=1000)] = 100,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> list[dict[str, Any]]:
    """A facet's values, the commonest first."""
    _, catalogue = _open(request, slug)
    if (facet := catalogue.features.facet_by_key.get(facet_id)) is None:
        raise Http404
    return [
        {
            "id": catalogue.feature_id(feature),
            "label": catalogue.feature_name(feature),
            "value": _value(catalogue, feature),
            "entities": len(catalogue.features.holders[feature]),
        }
        for feature in catalogue.features.commonest(facet, offset + limit)[offset:]
    ]


def _search(dataset: Dataset, catalogue: Catalogue, query: schemas.SearchIn, glimpse: Glimpse | None) -> HttpResponse:
    catalogue, model = catalogue.in_language(query.language), _model(dataset, catalogue, query.model)
    given = _clues(catalogue, query.features)
    clues = list(dict.fromkeys(clue for clue in given if clue))
    row_of = {position: clues.index(clue) for position, clue in enumerate(given) if clue}
    sentence = understand(catalogue, query.text, query.correct)
    found = search_dataset(dataset, catalogue, clues, sentence, query.limit, model, glimpse)
    skipped = [facet for name in query.skip for facet in _facets(catalogue, name)]
    unsure = [trait for name in query.skip if (trait := lookup.trait_by_id(catalogue, name))]
    question = next_question(catalogue.features, found.probabilities, found.clues, skipped, unsure)

    def result(entity: int, judged: list[int]) -> dict[str, Any]:
        reasons = {name: [at for at, row in row_of.items() if judged[row] == kind] for name, kind in _VERDICTS.items()}
        name, probability = catalogue.entity_name(entity), float(found.probabilities[entity])
        return {"iri": catalogue.entity_iri(entity), "label": name, "probability": probability, **reasons}

    why_not = mistake = None
    if query.why_not and (entity := lookup.entity_called(catalogue, query.why_not)) is not None:
        (judged,) = verdicts(catalogue.features, clues, np.array([entity])).tolist()
        why_not = result(entity, judged) | {"rank": rank_of(found, entity)}
    if found.mistake and found.mistake.position < len(clues):
        mistake = {"position": given.index(clues[found.mistake.position]), "probability": found.mistake.probability}
    reply = {
        "model": model.name,
        "understood": [_understood(catalogue, clue) for clue in sentence.clues],
        "other_words": sentence.rest,
        "corrections": dict(sentence.corrections),
        "results": list(map(result, found.entities.tolist(), found.verdicts.tolist())),
        "none_of_these": found.unlisted,
        "likely_mistake": mistake,
        "why_not": why_not,
        "photo": query.photo,
        "next_question": question and _question(catalogue, question),
        "exact_matches": exact_count(catalogue.features, found.clues) if found.clues else None,
        "unrecognised": [position for position, clue in enumerate(given) if clue is None],
    }
    # Ninja would go through Python objects and the json module, which takes a tenth of a small search's time.
    return HttpResponse(schemas.SearchOut.model_validate(reply).model_dump_json(), content_type=JSON)


def _open(request: HttpRequest, slug: str) -> tuple[Dataset, Catalogue]:
    try:
        return open_dataset(request, slug)
    except NotReadyError as error:
        raise HttpError(503, str(error)) from error


def _model(dataset: Dataset, catalogue: Catalogue, name: str) -> Classifier:
    models = live_models(dataset, catalogue)
    if name in models:
        return models[name]
    repertoire = live_repertoire(dataset)
    if repertoire is None and name == BEST_NETWORK:
        raise HttpError(503, "This dataset's networks have not been trained yet. Try again in a minute.")
    has = f"It has: {', '.join(filter(None, models))}. {repertoire.refusal if repertoire else ''}"
    raise HttpError(422, f"This dataset has no trained model called {name!r}. {has}".strip())


def _facets(catalogue: Catalogue, name: str) -> list[int]:
    features = catalogue.features
    return (
        [features.facet_by_key[name]] if name in features.facet_by_key else features.facets_by_predicate.get(name, [])
    )


def _clues(catalogue: Catalogue, features: list[schemas.FeatureIn]) -> list[Clue | None]:
    are_replies = sum(feature.absent for feature in features) >= 2
    return [
        (clue := _clue(catalogue, feature))
        and replace(clue, asked=are_replies if feature.asked is None else feature.asked)
        for feature in features
    ]


def _clue(catalogue: Catalogue, given: schemas.FeatureIn) -> Clue | None:
    if given.id and "." in given.id:
        return lookup.trait_by_id(catalogue, given.id, given.absent)
    facets = _facets(catalogue, given.id or given.predicate or "")
    if given.value is not None:
        return next(filter(None, (lookup.clue_by_value(catalogue, f, given.value, given.absent) for f in facets)), None)
    numeric = [facet for facet in facets if catalogue.features.facets[facet].scale]
    if not numeric or (given.min is None and given.max is None):
        return None
    low, high = -math.inf if given.min is None else given.min, math.inf if given.max is None else given.max
    return Measure(numeric[0], low, high, given.absent)


def _understood(catalogue: Catalogue, clue: Clue) -> dict[str, Any]:
    label = clue_name(catalogue, clue)
    if isinstance(clue, Trait):
        return {"id": catalogue.feature_id(clue.feature), "label": label, "absent": clue.absent}
    bounds = {name: bound for name, bound in (("min", clue.low), ("max", clue.high)) if math.isfinite(bound)}
    return {"id": catalogue.features.facets[clue.facet].key, "label": label, **bounds}


def _question(catalogue: Catalogue, clue: Clue) -> dict[str, Any]:
    facet = catalogue.features.facets[clue.facet]
    predicate = facet.predicates[0] if facet.predicates else facet.key
    if isinstance(clue, Measure):
        label, value = f"{facet.label}: {amount_text(clue)}", amount_text(clue, exact=True)
        return {"id": facet.key, "predicate": predicate, "value": value, "label": label, "max": clue.high}
    label, value = f"{facet.label}: {catalogue.feature_name(clue.feature)}", _value(catalogue, clue.feature)
    return {"id": catalogue.feature_id(clue.feature), "predicate": predicate, "value": value, "label": label}


def _value(catalogue: Catalogue, feature: int) -> str:
    term = catalogue.graph.terms[catalogue.features.value[feature]]
    return text_of(term) if is_literal(term) else iri_of(term)
