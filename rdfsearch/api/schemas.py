"""What the dataset API takes and gives."""

from typing import Annotated, Literal, Self

from ninja import Schema
from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator

from kxsite.collections.api import CollectionIn, CollectionOut, NoteOut
from kxsite.engine.text.query import MAX_QUERY_LENGTH
from kxsite.jobs.api import JobOut
from rdfsearch.engine.features.numbers import LARGEST
from rdfsearch.engine.graph.classes import EVERYTHING
from rdfsearch.engine.query.lookup import MAX_CLUES

Number = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
Text = Annotated[str, Field(max_length=MAX_QUERY_LENGTH)]


class DatasetIn(CollectionIn):
    type: str | None = Field(
        None, description=f"One of `types`: a class's IRI, {EVERYTHING}, or empty for KX's choice."
    )


class DatasetState(CollectionOut):
    entities: int = Field(validation_alias="entity_count")
    statements: int = Field(validation_alias="statement_count")
    type: str = Field(description="The class that is searched.")
    types: list[str]


class FileOut(Schema):
    id: int
    name: str
    size: int
    state: Literal["in use", "unpublished", "replaced", "pending"]  # as an enum, it would share its name with a job's
    statements: int | None = Field(validation_alias="statement_count", description="Null until it has been read.")


class FileReport(FileOut):
    notes: list[NoteOut]


class FilesTaken(Schema):
    files: list[FileOut]
    job: JobOut | None = Field(description="Null if all of the files were there already.")


class FeatureIn(BaseModel):
    """A predicate with a value or a range. An `id` names a feature, or a facet in place of a predicate."""

    model_config = ConfigDict(extra="forbid")

    predicate: Text | None = None
    id: Text | None = None
    value: Text | StrictBool | Number | None = None
    min: Number | None = None
    max: Number | None = None
    absent: bool = False
    asked: bool = Field(
        default=False,
        description="Whether this is the reply to a question, which says less than a volunteered feature.",
    )
    picked: bool | None = Field(
        default=None,
        description="Whether a reply is a pick among its facet's values, and not a yes. "
        "By default it is if `questions` is `choice`.",
    )

    @model_validator(mode="after")
    def names_a_feature(self) -> Self:
        has_value = self.value is not None or self.min is not None or self.max is not None
        if not self.id and not (self.predicate and has_value):
            raise ValueError("give an id, or a predicate with a value, min or max")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max")
        return self


class DescriptionIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    features: list[FeatureIn] = Field(default=[], max_length=MAX_CLUES)
    text: Text = ""
    correct: bool = Field(default=True, description="Whether to correct typos in the text.")
    language: str = Field(
        default="", max_length=35, description="For labels, where the data has it. Empty for English."
    )


class SearchIn(DescriptionIn):
    skip: list[Text] = Field(
        default=[], max_length=1000, description="Predicates, facet ids or feature ids not to ask about."
    )
    questions: Literal["yes-no", "choice"] = Field(
        default="yes-no", description="`choice` asks about a whole facet, whose values are the question's `options`."
    )
    photo: str = Field(
        default="", max_length=400, description="The `photo` of a reply from `identify`, to refine that result."
    )
    why_not: Text = Field(default="", description="An entity's IRI or name, to be explained wherever it ranks.")
    model: str = Field(
        default="", max_length=20, description="Empty for the live model, `neural` for the best network, or a name."
    )
    limit: int = Field(default=10, ge=0, le=1000)


class SelectionIn(DescriptionIn):
    sort: Text = Field(
        default="",
        description="`name`, `match`, or a facet's id or predicate; a minus in front reverses a name or a facet. "
        "By default, what the text implies.",
    )


class BrowseIn(SelectionIn):
    limit: int = Field(default=10, ge=0, le=1000)
    offset: int = Field(default=0, ge=0)
    facets: list[Text] | None = Field(
        default=None, max_length=200, description="The ids or predicates of those to count. By default, the page's."
    )
    values: int = Field(default=10, ge=0, le=1000, description="How many of each facet's commonest values to count.")


class EntityResultOut(BaseModel):
    iri: str
    label: str
    probability: float
    matching: list[int] = Field(description="Positions in the request's features, as are the next two.")
    conflicting: list[int]
    unknown: list[int]


class OptionOut(BaseModel):
    id: str
    value: str
    label: str


class QuestionOut(BaseModel):
    id: str
    predicate: str = Field(description="The facet's id, where no single predicate names it.")
    value: str | None = Field(
        description="For a number, a range such as `up to 5`, which a search takes as it is. Null for a choice."
    )
    label: str
    max: float | None = None
    options: list[OptionOut] = Field(default=[], description="What to pick from in a choice, the likeliest first.")


class WhyNotOut(EntityResultOut):
    rank: int


class LikelyMistakeOut(BaseModel):
    position: int = Field(description="In the request's features.")
    probability: float


class UnderstoodOut(BaseModel):
    id: str
    label: str
    absent: bool = False
    min: float | None = None
    max: float | None = None


class UnusedOut(BaseModel):
    words: str
    reason: str = Field(description="Empty if the data merely lacks the words.")


class OrderOut(BaseModel):
    id: str = Field(description="Of a numeric facet.")
    descending: bool


class SearchOut(BaseModel):
    understood: list[UnderstoodOut] = Field(description="The features and numbers that were read from the text.")
    other_words: str = Field(description="The rest of the text.")
    unused: list[UnusedOut] = Field(description="The phrases among them that nothing in the data answers.")
    order: OrderOut | None = Field(description="What a superlative in the text, such as “heaviest”, asks for.")
    corrections: dict[str, str]
    model: str = Field(description="The one that answered.")
    results: list[EntityResultOut]
    none_of_these: float = Field(description="The chance that the data lacks the thing. With all entities' it makes 1.")
    likely_mistake: LikelyMistakeOut | None
    why_not: WhyNotOut | None
    photo: str = Field(description="What a photo suggested, for later searches. The photo itself is not kept.")
    next_question: QuestionOut | None
    exact_matches: int | None = Field(description="Entities that agree with every feature; null without features.")
    unrecognised: list[int] = Field(
        description="Positions of the features that the data does not have. They are ignored."
    )


class EntityRowOut(BaseModel):
    iri: str
    label: str
    values: dict[str, list[float | str]] = Field(description="By facet id: its numbers, or the labels of its values.")


class ValueCountOut(BaseModel):
    id: str
    label: str
    count: int
    chosen: bool


class BinOut(BaseModel):
    min: float | None = Field(description="Both ends are in the bin. Null if it is open at this end.")
    max: float | None
    count: int


class FacetCountsOut(BaseModel):
    """Counted with every filter but the facet's own."""

    id: str
    label: str
    values: list[ValueCountOut] = []
    more: int = Field(default=0, description="How many further values would find something.")
    histogram: list[BinOut] = []


class BrowseOut(BaseModel):
    count: int
    items: list[EntityRowOut]
    facets: list[FacetCountsOut]
    sort: str
    understood: list[UnderstoodOut] = Field(description="The features and numbers that were read from the text.")
    keywords: list[str] = Field(description="The text's other words, all of which an entity must have.")
    unused_words: list[str]
    corrections: dict[str, str]


class DatasetOut(BaseModel):
    slug: str
    title: str
    description: str
    entities: int


class FacetOut(BaseModel):
    id: str
    label: str
    predicates: list[str]
    numeric: bool
    entities: int


class FeatureOut(BaseModel):
    id: str
    label: str
    value: str
    entities: int
