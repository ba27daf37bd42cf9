"""Bounds on JSON-LD, checked before pyoxigraph sees it: a full stack or memory there ends the whole process."""

from typing import Any

from rdfsearch.engine.parsers.expansion import Allowance
from rdfsearch.engine.parsers.notes import Unreadable

MAX_DEPTH = 200
MAX_PREFIXES = 500  # terms that others are defined by; the parser recurses along a chain of them
TOO_DEEP = f"the JSON is nested too deeply: more than {MAX_DEPTH} levels"


def check_bounds(values: list[Any], file_bytes: int) -> None:
    """`values` are those at the top level of a file."""
    survey = _Survey()
    survey.visit(values, 0)
    # The parser writes out a whole object's statements before it gives the first.
    Allowance(file_bytes).spend(survey.values * survey.longest_name)


class _Survey:
    def __init__(self) -> None:
        self.values = 0
        self.longest_name = 0

    def visit(self, value: dict[str, Any] | list[Any], depth: int) -> None:
        if depth > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        self.values += len(value)
        for member in value.values() if isinstance(value, dict) else value:
            if isinstance(member, dict | list):
                self.visit(member, depth + 1)
        if isinstance(value, dict):
            self._note_names(list(value))
            if "@context" in value and self._prefix_count(value["@context"]) > MAX_PREFIXES:
                raise Unreadable(
                    f"a @context defines its terms by more than {MAX_PREFIXES} others; write those in full"
                )

    def _prefix_count(self, context: Any) -> int:
        if isinstance(context, list):
            return max(map(self._prefix_count, context), default=0)
        if not isinstance(context, dict):
            return 0
        used, scoped = set(), 0
        for term, definition in context.items():
            parts = definition if isinstance(definition, dict) else {"@id": definition}
            names = [term, *(part for part in parts.values() if isinstance(part, str))]
            self._note_names(names)
            used |= {*names, *(name.partition(":")[0] for name in names)} - {term}
            scoped = max(scoped, self._prefix_count(parts.get("@context")))
        return len(used & context.keys()) + scoped

    def _note_names(self, names: list[str]) -> None:
        self.longest_name = max(self.longest_name, *map(len, names), 0)
