"""Finding an entity, and editing its statements."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rdfsearch.admin.base import ROWS_A_PAGE, at_desk, page, save
from rdfsearch.engine.graph.curation import is_ours
from rdfsearch.engine.graph.terms import is_literal
from rdfsearch.engine.query.lookup import MAX_TEXT
from rdfsearch.engine.ranking.search import answer
from rdfsearch.services.edits import input, statements
from rdfsearch.services.edits.history import Draft, RefusedError
from rdfsearch.services.edits.statements import Line
from rdfsearch.services.edits.working_copy import Desk

LONGEST_NAME = 150
LONGEST_VALUE = 20_000
ONE_LINE = 80  # letters
LINES_A_PAGE = 300
SUGGESTIONS = 30
PROPERTIES_OFFERED = 1000
EDITS_SHOWN = 10


class ValueForm(forms.Form):
    value = forms.CharField(max_length=LONGEST_VALUE)

    def clean_value(self) -> str:
        return self.cleaned_data["value"].replace("\r\n", "\n")


class StatementForm(ValueForm):
    name = forms.CharField(label="Property", max_length=LONGEST_NAME)


@at_desk
def find(request: HttpRequest, desk: Desk) -> HttpResponse:
    catalogue, typed = desk.catalogue, request.GET.get("q", "").strip()[:MAX_TEXT]
    found: list[int] | range = range(catalogue.features.entity_count)
    if typed:
        by_name = [*catalogue.texts.called(typed).tolist(), *catalogue.texts.starting(typed, ROWS_A_PAGE)]
        found = list(dict.fromkeys([*by_name, *answer(catalogue, [], typed, ROWS_A_PAGE // 2).entities.tolist()]))
    listed = Paginator(found, ROWS_A_PAGE).get_page(request.GET.get("page"))
    nodes = [(catalogue.node(entity), catalogue.entity_name(entity)) for entity in listed]
    rows = [(catalogue.graph.key(node), name, catalogue.description(node)) for node, name in nodes]
    return page(request, desk.dataset, "entities", "Entities", rows=rows, page=listed)


@at_desk
def edit(request: HttpRequest, desk: Desk, key: str) -> HttpResponse:
    graph, dataset = desk.catalogue.graph, desk.dataset
    number = graph.with_key(key)
    # An entity whose statements have all been retracted is no longer in the build.
    edited = dataset.overrides.filter(about=key).values_list("subject", flat=True)
    node = edited.first() if number is None else graph.terms[number]
    if node is None or is_literal(node) or is_ours(node):
        messages.error(request, "That entity is no longer in the dataset.")
        return redirect("admin:rdfsearch_dataset_entities", dataset.pk)
    lines = statements.lines_about(desk, node)
    digest = request.POST.get("statement") or request.GET.get("correct")
    line = next((line for line in lines if line.digest == digest), None)
    typed = {"value": input.written(desk, *line.statement[1:])} if line else {}
    if request.method == "POST":
        try:
            save(request, _draft(request, desk, node, line))
            return redirect(request.get_full_path())
        except RefusedError as refusal:
            messages.error(request, str(refusal))
        # What was typed is never lost: it moves to the form for adding if its statement has gone.
        typed = request.POST.dict()
    is_correcting = line and line.holds and request.POST.get("action", "correct") == "correct"
    context = {
        "key": key,
        "lines": Paginator(lines, LINES_A_PAGE).get_page(request.GET.get("page")),
        "correcting": line if is_correcting else None,
        "typed": typed if is_correcting else {},
        "adding": typed if "value" in request.POST and not is_correcting else {},
        "is_prose": len(typed.get("value", "")) > ONE_LINE or "\n" in typed.get("value", ""),
        "properties": list(input.properties(desk))[:PROPERTIES_OFFERED],
        "mentions": [] if number is None else statements.mentions(desk, number),
        "is_entity": number is not None and desk.catalogue.scope.entity_of(number) is not None,
        "mistakes": dataset.waiting_mistakes.filter(about=key).order_by("pk"),
        "edits": dataset.edits.filter(about=key).select_related("who", "undone_by")[:EDITS_SHOWN],
    }
    return page(request, dataset, "entity", desk.name(node), **context)


@at_desk
def suggest(request: HttpRequest, desk: Desk) -> HttpResponse:
    predicate = input.property_called(desk, request.GET.get("name", "").strip())
    known = input.values(desk, predicate) if predicate else {}
    names = input.suggestions(known, request.GET.get("value", "")[:LONGEST_NAME], SUGGESTIONS)
    return render(request, "admin/rdfsearch/options.html", {"names": [n for n in names if len(n) <= LONGEST_NAME]})


def _draft(request: HttpRequest, desk: Desk, node: str, line: Line | None) -> Draft:
    action = request.POST.get("action")
    if action == "add":
        typed = _cleaned(StatementForm(request.POST))
        return statements.add(desk, node, " ".join(typed["name"].split()), typed["value"])
    if line is None:
        raise RefusedError("Not saved: that statement has been changed since you opened this page.")
    if action == "correct":
        return statements.correct(desk, line, _cleaned(ValueForm(request.POST))["value"])
    return statements.restore(desk, line) if action == "restore" else statements.retract(desk, line)


def _cleaned(form: forms.Form) -> dict[str, str]:
    if not form.is_valid():
        raise RefusedError(" ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data
