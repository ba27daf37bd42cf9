"""Finding an entity, and editing its statements."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from kxsite.collections.models import EditRefusedError
from kxsite.engine.text.query import MAX_QUERY_LENGTH
from rdfsearch.admin.base import ROWS_PER_PAGE, cleaned, page, save, with_working_copy
from rdfsearch.admin.pictures import album_context
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.curation import is_ours
from rdfsearch.engine.graph.terms import is_literal
from rdfsearch.engine.ranking.search import answer
from rdfsearch.services.edits import input, statements
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.statements import Line
from rdfsearch.services.edits.working_copy import WorkingCopy

MAX_NAME_LENGTH = 150
MAX_VALUE_LENGTH = 20_000
ONE_LINE = 80  # letters
LINES_PER_PAGE = 300
SUGGESTIONS = 30
PROPERTIES_OFFERED = 1000
EDITS_SHOWN = 10


class ValueForm(forms.Form):
    value = forms.CharField(max_length=MAX_VALUE_LENGTH)

    def clean_value(self) -> str:
        return self.cleaned_data["value"].replace("\r\n", "\n")


class StatementForm(ValueForm):
    name = forms.CharField(label="Property", max_length=MAX_NAME_LENGTH)


@with_working_copy
def find(request: HttpRequest, working_copy: WorkingCopy) -> HttpResponse:
    index, typed = working_copy.index, request.GET.get("q", "").strip()[:MAX_QUERY_LENGTH]
    found: list[int] | range = range(index.features.entity_count)
    if typed:
        by_name = [*index.texts.called(typed).tolist(), *index.texts.starting(typed, ROWS_PER_PAGE)]
        found = list(dict.fromkeys([*by_name, *answer(index, [], typed, ROWS_PER_PAGE // 2).entities.tolist()]))
    listed = Paginator(found, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    nodes = [(index.node(entity), index.entity_name(entity)) for entity in listed]
    rows = [(index.graph.key(node), name, index.description(node)) for node, name in nodes]
    return page(request, working_copy.dataset, "entities", "Entities", rows=rows, page=listed)


@with_working_copy
def edit(request: HttpRequest, working_copy: WorkingCopy, key: str) -> HttpResponse:
    graph, dataset = working_copy.index.graph, working_copy.dataset
    number = graph.with_key(key)
    # An entity whose statements have all been retracted is no longer in the build.
    edited = dataset.overrides.filter(about=key).values_list("subject", flat=True)
    node = edited.first() if number is None else graph.terms[number]
    if node is None or is_literal(node) or is_ours(node):
        messages.error(request, "That entity is no longer in the dataset.")
        return redirect("admin:rdfsearch_dataset_entities", dataset.pk)
    album = album_context(request, working_copy, key)
    lines = statements.lines_about(working_copy, node)
    lines = [line for line in lines if not album or vocabulary.picture_rank(line.statement[1]) is None]
    digest = request.POST.get("statement") or request.GET.get("correct")
    line = next((line for line in lines if line.digest == digest), None)
    typed = {"value": input.written(working_copy, *line.statement[1:])} if line else {}
    if request.method == "POST":
        try:
            save(request, _draft(request, working_copy, node, line))
            return redirect(request.get_full_path())
        except EditRefusedError as refusal:
            messages.error(request, str(refusal))
        # What was typed is never lost: it moves to the form for adding if its statement has gone.
        typed = request.POST.dict()
    is_correcting = line and line.holds and request.POST.get("action", "correct") == "correct"
    context = {
        "key": key,
        "lines": Paginator(lines, LINES_PER_PAGE).get_page(request.GET.get("page")),
        "correcting": line if is_correcting else None,
        "typed": typed if is_correcting else {},
        "adding": typed if "value" in request.POST and not is_correcting else {},
        "is_prose": len(typed.get("value", "")) > ONE_LINE or "\n" in typed.get("value", ""),
        "properties": list(input.properties(working_copy))[:PROPERTIES_OFFERED],
        "mentions": [] if number is None else statements.mentions(working_copy, number),
        "is_entity": number is not None and working_copy.index.scope.entity_of(number) is not None,
        "mistakes": dataset.waiting_mistakes.filter(about=key).order_by("pk"),
        "edits": dataset.edits.filter(about=key).select_related("who", "undone_by")[:EDITS_SHOWN],
    }
    return page(request, dataset, "entity", working_copy.name(node), **context, **album)


@with_working_copy
def suggest(request: HttpRequest, working_copy: WorkingCopy) -> HttpResponse:
    predicate = input.property_called(working_copy, request.GET.get("name", "").strip())
    known = input.values(working_copy, predicate) if predicate else {}
    names = input.suggestions(known, request.GET.get("value", "")[:MAX_NAME_LENGTH], SUGGESTIONS)
    return render(request, "admin/rdfsearch/options.html", {"names": [n for n in names if len(n) <= MAX_NAME_LENGTH]})


def _draft(request: HttpRequest, working_copy: WorkingCopy, node: str, line: Line | None) -> StatementDraft:
    action = request.POST.get("action")
    if action == "add":
        typed = cleaned(StatementForm(request.POST))
        return statements.add(working_copy, node, " ".join(typed["name"].split()), typed["value"])
    if line is None:
        raise EditRefusedError("Not saved: that statement has been changed since you opened this page.")
    if action == "correct":
        return statements.correct(working_copy, line, cleaned(ValueForm(request.POST))["value"])
    return statements.restore(working_copy, line) if action == "restore" else statements.retract(working_copy, line)
