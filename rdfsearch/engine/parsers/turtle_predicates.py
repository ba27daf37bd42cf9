"""A faulty Turtle statement's predicate-object list, cut up, and what its layout says of each part's subject."""

from rdfsearch.engine.parsers.notes import Notes
from rdfsearch.engine.parsers.turtle_statements import Term, is_resource


def split(terms: list[Term], mark: str) -> list[list[Term]]:
    parts: list[list[Term]] = [[]]
    for term in terms:
        if term[0].text == mark:
            parts.append([])
        else:
            parts[-1].append(term)
    return parts


def predicate_lists(terms: list[Term], notes: Notes) -> list[list[Term]]:
    """Each predicate with its objects. An indented line of two terms is one even with no semicolon before it."""
    found: list[list[Term]] = []
    for run in filter(None, split(terms[1:], ";")):
        start = 0
        for index in range(2, len(run) - 1):
            follows_an_object = index - start >= 2 and run[index - 1][0].kind != "mark"
            if (
                follows_an_object
                and _is_indented(run[index], terms[0])
                and _is_a_predicate_list(run[index : index + 3])
            ):
                notes.repaired("the semicolon at the end of the line is missing", run[index - 1][-1].line)
                found.append(run[start:index])
                start = index
        found.append(run[start:])
    return found


def may_hide_a_subject(predicate_objects: list[Term], subject: Term) -> bool:
    """Whether the predicates after this one could be about something else than the statement's subject."""
    if any(term[0].kind == "close" for term in predicate_objects):
        return True
    return any(
        is_resource(first) and not _is_indented(first, subject) and is_resource(second) and third[0].kind != "mark"
        for first, second, third in zip(predicate_objects, predicate_objects[1:], predicate_objects[2:], strict=False)
    )


def may_be_a_predicate(subject: Term, predicate_objects: list[Term]) -> bool:
    """Whether a statement with a term too few could be the rest of the last, after a dot typed for a semicolon."""
    if len(predicate_objects) > 1:
        return predicate_objects[1][0].kind == "mark"
    return subject[0].indent != 0


def _is_a_predicate_list(terms: list[Term]) -> bool:
    predicate, value, *after = terms
    is_one_line = is_resource(predicate) and value[0].kind != "mark" and value[0].indent is None
    return is_one_line and all(term[0].kind == "mark" or term[0].indent is not None for term in after)


def _is_indented(term: Term, subject: Term) -> bool:
    return (term[0].indent or 0) > (subject[0].indent or 0)
