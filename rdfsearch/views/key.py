"""The key on the search page: its question or its conclusion, and the trail of replies."""

from dataclasses import dataclass, field, replace
from textwrap import shorten

from kxsite.engine.text.colours import colours_in
from rdfsearch.engine.features.clues import Trait
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.query.lookup import MAX_CLUES
from rdfsearch.engine.ranking.explain import clue_parts
from rdfsearch.engine.ranking.key import contenders, is_decided, question_for, shows_several
from rdfsearch.engine.ranking.questions import Choice
from rdfsearch.engine.ranking.search import Answer
from rdfsearch.models import Dataset
from rdfsearch.views.pictures import Figure, first_figure, value_figure
from rdfsearch.views.replies import Reply
from rdfsearch.views.search_context import usual_range
from rdfsearch.views.search_state import SearchState

DEFINITION_LENGTH = 220
SHORT_NAME = 24  # letters, of which two fit side by side
CONTENDERS_COMPARED = 4


@dataclass
class Option:
    id: str
    name: str
    definition: str
    picture: Figure | None
    swatch: list[str]


@dataclass
class Question:
    """It has options to tick, or links for yes and no, or neither if a number is to be typed."""

    key: str
    text: str
    hint: str
    picture: Figure | None
    unsure: str
    options: list[Option] = field(default_factory=list)
    shows_several: bool = False
    yes: str = ""
    no: str = ""
    unit: str = ""
    usual_range: str = ""

    @property
    def is_illustrated(self) -> bool:
        return any(option.picture for option in self.options)

    @property
    def is_wordy(self) -> bool:
        return any(option.definition or len(option.name) > SHORT_NAME for option in self.options)

    @property
    def credits(self) -> list[str]:
        figures = filter(None, [self.picture, *(option.picture for option in self.options)])
        return list(dict.fromkeys(filter(None, (figure.attribution for figure in figures))))


@dataclass
class Step:
    facet: str
    said: str
    remove: str


@dataclass
class KeyPanel:
    question: Question | None
    is_decided: bool
    can_go_on: bool  # although it is decided
    contenders: list[str]  # the keys of the leader and of those close behind it
    trail: list[Step]


def key_panel(dataset: Dataset, state: SearchState, found: Answer, goes_on: bool) -> KeyPanel:
    """Once it is decided, there is a question only if the visitor wants to go on."""
    index, decided, asked = state.index, is_decided(found), None
    if len(state.replies) < MAX_CLUES and (state.is_empty or found.found > 1):
        doubts = [reply for reply in state.replies if not reply.clues]
        skipped = [reply.facet for reply in doubts if reply.doubted is None]
        asked = question_for(index, found, skipped, [reply.doubted for reply in doubts if reply.doubted])
    question = _question(dataset, state, asked) if asked and (goes_on or not decided) else None
    close = [] if question else found.entities[contenders(found)[found.entities] > 0][:CONTENDERS_COMPARED].tolist()
    trail = [_step(state, at, reply) for at, reply in enumerate(state.replies)]
    return KeyPanel(question, decided, asked is not None, list(map(index.entity_key, close)), trail)


def _question(dataset: Dataset, state: SearchState, asked: Choice | Trait) -> Question:
    index, features = state.index, state.index.features
    facet = features.facets[asked.facet]
    name = facet.label_without_unit
    picture = first_figure(dataset, index, index.owners.of_facet(asked.facet))
    made = Question(facet.key, facet.wording or name, facet.hint, picture, state.replying(Reply(asked.facet)).query)
    if facet.scale:
        made.unit, made.usual_range = facet.unit, usual_range(features.numbers.values_of(asked.facet))
        return made
    traits = [asked] if isinstance(asked, Trait) else [each for each in asked.options if isinstance(each, Trait)]
    by_name = {index.feature_name(trait.feature): trait for trait in traits}
    made.options = options_of(dataset, index, traits)
    if by_name.keys() <= {"Yes", "No"}:
        made.text, made.options = facet.wording or f"{name.rstrip('?')}?", []
        made.yes, made.no = _links(state, traits[0])[:: 1 if "Yes" in list(by_name)[:1] else -1]
    elif len(traits) == 1:
        made.unsure = state.replying(Reply(asked.facet, doubted=traits[0])).query
        made.yes, made.no = _links(state, traits[0])
    made.shows_several = shows_several(features, asked.facet)
    return made


def _links(state: SearchState, trait: Trait) -> list[str]:
    """To affirm it, and to deny it."""
    replies = (replace(trait, asked=True, picked=False, absent=absent) for absent in (False, True))
    return [state.replying(Reply(trait.facet, (reply,))).query for reply in replies]


def options_of(dataset: Dataset, index: DatasetIndex, traits: list[Trait]) -> list[Option]:
    """In the key's own order if it has one, and otherwise the likeliest first."""
    options = [
        Option(
            index.feature_id(feature),
            index.feature_name(feature),
            _definition(index, feature),
            value_figure(dataset, index, feature),
            colours_in(index.feature_name(feature)),
        )
        for feature in sorted((trait.feature for trait in traits), key=lambda at: index.place_of(at) or len(traits))
    ]
    is_of_colours = 2 * sum(bool(option.swatch) for option in options) >= len(options)  # salmon may be a food
    return options if is_of_colours else [replace(option, swatch=[]) for option in options]


def _definition(index: DatasetIndex, feature: int) -> str:
    """Without the name again, as DELTA's comments give it: "Linear (or nearly so)"."""
    definition = index.definition(feature)[:1000]
    if definition.startswith(f"{index.feature_name(feature)} (") and definition.endswith(")"):
        definition = definition.removeprefix(index.feature_name(feature))
    return shorten(definition, DEFINITION_LENGTH, placeholder="…")


def _step(state: SearchState, position: int, reply: Reply) -> Step:
    said = ", ".join(clue_parts(state.index, clue)[1] for clue in reply.clues) or "Not sure"
    if reply.doubted:
        said = f"{state.index.feature_name(reply.doubted.feature)}? Not sure"
    return Step(state.index.features.facets[reply.facet].label, said, state.without_reply(position).query)
