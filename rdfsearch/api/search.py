"""The JSON API for datasets."""

from dataclasses import replace
from typing import Annotated, Any

from django.http import Http404, HttpRequest
from ninja import File, Query, Router, UploadedFile
from ninja.errors import HttpError

from kxsite.collections.api import Limit
from rdfsearch.api import schemas
from rdfsearch.api.features import clue_of, facets_called, understood
from rdfsearch.engine.classifiers.interface import Classifier
from rdfsearch.engine.classifiers.model_set import BEST_NETWORK
from rdfsearch.engine.features.clues import Clue, Measure, Trait
from rdfsearch.engine.graph.terms import iri_of, is_literal, text_of
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query import lookup
from rdfsearch.engine.query.sentence import understand
from rdfsearch.engine.ranking.explain import MatchStatus, amount_text, exact_count
from rdfsearch.engine.ranking.photo_prior import PhotoPrior
from rdfsearch.engine.ranking.questions import Choice, next_choice, next_question
from rdfsearch.engine.ranking.search import Answer
from rdfsearch.engine.ranking.why_not import explain_rank
from rdfsearch.models import Dataset
from rdfsearch.services.builds import MODEL_SET, live_models, open_dataset
from rdfsearch.services.search import photo_prior_of, search_dataset

router = Router(tags=["datasets"], auth=None)
_STATUSES = {kind.name.lower(): kind.value for kind in MatchStatus}


@router.get("", response=list[schemas.DatasetOut])
def list_datasets(request: HttpRequest) -> list[dict[str, Any]]:
    return [
        {"slug": found.slug, "title": found.title, "description": found.description, "entities": found.entity_count}
        for found in Dataset.objects.visible_to(request.user)
    ]


@router.post("/{slug:slug}/search", response=schemas.SearchOut)
def search(request: HttpRequest, slug: str, query: schemas.SearchIn) -> dict[str, Any]:
    """Rank the entities by features, words or both. A wrong feature lowers an entity and never removes it."""
    dataset, index = open_dataset(request, slug)
    photo_prior = PhotoPrior.read(index, query.photo) if query.photo else None
    if query.photo and photo_prior is None:
        raise HttpError(422, "`photo` is not one that this dataset's `identify` gave.")
    return _search(dataset, index, query, photo_prior)


@router.post("/{slug:slug}/identify", response=schemas.SearchOut)
def identify(request: HttpRequest, slug: str, photo: File[UploadedFile], limit: Limit = 10) -> dict[str, Any]:
    """Rank the entities by a photo, which is not kept. To refine the result, pass the reply's `photo` to a search."""
    dataset, index = open_dataset(request, slug)
    photo_prior = photo_prior_of(dataset, photo.read())
    return _search(dataset, index, schemas.SearchIn(limit=limit, photo=photo_prior.token(index)), photo_prior)


@router.get("/{slug:slug}/facets", response=list[schemas.FacetOut])
def list_facets(request: HttpRequest, slug: str) -> list[dict[str, Any]]:
    """The predicates, paths and inverse links that are worth asking about, the most useful first."""
    features = open_dataset(request, slug)[1].features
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
    limit: Limit = 100,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> list[dict[str, Any]]:
    """A facet's values, the commonest first."""
    _, index = open_dataset(request, slug)
    if (facet := index.features.facet_by_key.get(facet_id)) is None:
        raise Http404
    return [
        {
            "id": index.feature_id(feature),
            "label": index.feature_name(feature),
            "value": _value(index, feature),
            "entities": len(index.features.postings[feature]),
        }
        for feature in index.features.commonest(facet, offset + limit)[offset:]
    ]


def _search(
    dataset: Dataset, index: DatasetIndex, query: schemas.SearchIn, photo_prior: PhotoPrior | None
) -> dict[str, Any]:
    index, model = index.in_language(query.language), _model(dataset, index, query.model)
    given = _clues(index, query)
    clues = list(dict.fromkeys(clue for clue in given if clue))
    row_of = {position: clues.index(clue) for position, clue in enumerate(given) if clue}
    sentence = understand(index, query.text, query.correct)
    found = search_dataset(dataset, index, clues, sentence, query.limit, model, photo_prior)

    def result(entity: int, judged: list[int]) -> dict[str, Any]:
        reasons = {name: [at for at, row in row_of.items() if judged[row] == kind] for name, kind in _STATUSES.items()}
        name, probability = index.entity_name(entity), float(found.probabilities[entity])
        return {"iri": index.entity_iri(entity), "label": name, "probability": probability, **reasons}

    why_not = mistake = None
    if explained := explain_rank(index, found, query.why_not):
        why_not = result(explained.entity, explained.statuses) | {"rank": explained.rank}
    if found.outlier and found.outlier.position < len(clues):
        mistake = {"position": given.index(clues[found.outlier.position]), "probability": found.outlier.probability}
    return {
        "model": model.name,
        "understood": [understood(index, clue) for clue in sentence.clues],
        "other_words": sentence.rest,
        "unused": [vars(unused) for unused in sentence.unused],
        "order": (order := sentence.superlative)
        and {"id": index.features.facets[order.facet].key, "descending": order.is_highest},
        "corrections": dict(sentence.corrections),
        "results": list(map(result, found.entities.tolist(), found.statuses.tolist())),
        "none_of_these": found.none_of_these,
        "likely_mistake": mistake,
        "why_not": why_not,
        "photo": query.photo,
        "next_question": _next_question(index, query, found),
        "exact_matches": exact_count(index.features, found.clues) if found.clues else None,
        "unrecognised": [position for position, clue in enumerate(given) if clue is None],
    }


def _model(dataset: Dataset, index: DatasetIndex, name: str) -> Classifier:
    models = live_models(dataset, index)
    if name in models:
        return models[name]
    model_set = MODEL_SET.load(dataset)
    if model_set is None and name == BEST_NETWORK:
        raise HttpError(503, "This dataset's networks have not been trained yet. Try again in a minute.")
    has = f"It has: {', '.join(filter(None, models))}. {model_set.refusal if model_set else ''}"
    raise HttpError(422, f"This dataset has no trained model called {name!r}. {has}".strip())


def _clues(index: DatasetIndex, query: schemas.SearchIn) -> list[Clue | None]:
    clues: list[Clue | None] = []
    for given in query.features:
        if isinstance(clue := clue_of(index, given), Trait) and given.asked:
            clue = replace(clue, picked=query.questions == "choice" if given.picked is None else given.picked)
        clues.append(clue and replace(clue, asked=given.asked))
    return clues


def _next_question(index: DatasetIndex, query: schemas.SearchIn, found: Answer) -> dict[str, Any] | None:
    skipped = [facet for name in query.skip for facet in facets_called(index, name)]
    unsure = [trait for name in query.skip if (trait := lookup.trait_by_id(index, name))]
    choose = next_choice if query.questions == "choice" else next_question
    question = choose(index.features, found.probabilities, found.clues, skipped, unsure, index.error_rates)
    if question is None:
        return None
    facet = index.features.facets[question.facet]
    asking: dict[str, Any] = {"predicate": facet.predicates[0] if facet.predicates else facet.key}
    if isinstance(question, Choice):
        options = [_option(index, clue) for clue in question.options]
        return asking | {"id": facet.key, "value": None, "label": facet.label, "options": options}
    option, bound = _option(index, question), question.high if isinstance(question, Measure) else None
    return asking | option | {"label": f"{facet.label}: {option['label']}", "max": bound}


def _option(index: DatasetIndex, clue: Clue) -> dict[str, str]:
    if isinstance(clue, Measure):
        key = index.features.facets[clue.facet].key
        return {"id": key, "value": amount_text(clue, exact=True), "label": amount_text(clue)}
    feature = clue.feature
    return {"id": index.feature_id(feature), "value": _value(index, feature), "label": index.feature_name(feature)}


def _value(index: DatasetIndex, feature: int) -> str:
    term = index.graph.terms[index.features.value[feature]]
    return text_of(term) if is_literal(term) else iri_of(term)
