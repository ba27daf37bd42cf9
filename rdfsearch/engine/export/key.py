"""A dataset as an identification key, whatever it was made from."""

import numpy as np

from rdfsearch.engine.export.table import filled_facets, terms_of, value_text
from rdfsearch.engine.features.asking import feature_of
from rdfsearch.engine.graph import curation as terms
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.labels import NONE, OTHER_LANGUAGE, having
from rdfsearch.engine.graph.pictures import ADDED_BY_HAND
from rdfsearch.engine.graph.records import notes_about
from rdfsearch.engine.graph.terms import is_literal, language_of, text_of, web_address
from rdfsearch.engine.index.dataset_index import DatasetIndex
from rdfsearch.engine.index.depictions import is_on_web
from rdfsearch.engine.keys.model import About, Attribute, Character, Key, Kind, Picture, State, Taxon, Text, plain
from rdfsearch.engine.ranking.dependencies import conditions

_TRUTH = {"true": "yes", "false": "no"}


def key_of(index: DatasetIndex, about: About) -> Key:
    builder = _Builder(index)
    taxa = [builder.taxon(entity) for entity in range(index.features.entity_count) if entity not in index.stubs]
    return Key(about, [*builder.characters.values(), *builder.prose.values()], taxa)


class _Builder:
    def __init__(self, index: DatasetIndex) -> None:
        self.index, self.features = index, index.features
        self.states: dict[int, State] = {}
        facets = filled_facets(index, range(index.features.entity_count))
        self.characters = {facet: self._character(facet) for facet in facets}
        self.prose: dict[str, Character] = {}
        for facet, character in self.characters.items():
            for condition in conditions(self.features, facet):
                if controlling := self.characters.get(condition.facet):
                    character.only_if[controlling] = [self.states[at] for at in condition.features if at in self.states]
        self._add_unused_states()

    def taxon(self, entity: int) -> Taxon:
        index, node = self.index, self.index.node(entity)
        names = self._foreign(index.labels.names[node])
        described = having(index.shown, index.shown.about(np.array([node]))[1], vocabulary.is_description)
        taxon = Taxon(names | plain(index.entity_name(entity)), pictures=self._pictures(node))
        taxon.other_names = index.labels.other_names(index.graph, node, most=None)
        taxon.description = self._foreign(index.shown.objects[described]) | plain(index.description(node))
        for facet, numbers in self.features.numbers_of(entity).items():
            if facet in self.characters:
                taxon.attributes[self.characters[facet]] = Attribute(numbers=numbers)
        for facet, values in terms_of(index, entity).items():
            if (character := self.characters.get(facet)) and character.kind == Kind.TEXT:
                self._add_text(taxon, character, "; ".join(value_text(index, value) for value in values))
            elif character and character.kind == Kind.CATEGORICAL:
                held = [at for value in values if (at := self.features.find(facet, value)) in self.states]
                shares = {self.states[at]: self.features.share(entity, at) for at in held if at is not None}
                taxon.attributes[character] = Attribute(shares)
        by_name = {
            self.features.facets[at].label: each for at, each in self.characters.items() if each.kind == Kind.TEXT
        }
        for heading, text in notes_about(index.shown, index.labels, node, most=None):
            character = by_name.get(heading) or self.prose.setdefault(heading, Character(plain(heading), Kind.TEXT))
            self._add_text(taxon, character, text)
        return taxon

    def _character(self, number: int) -> Character:
        index, facet = self.index, self.features.facets[number]
        nodes = index.curation.facet_nodes(facet.keys)
        name = facet.label_without_unit
        character = Character(self._text(nodes, terms.TRANSLATION) | plain(name), unit=facet.unit, group=facet.group)
        character.wording, character.hint = self._text(nodes, terms.WORDING), self._text(nodes, terms.HINT)
        character.ease, character.pictures = facet.rating, self._pictures(index.owners.of_facet(number))
        if facet.scale:
            character.kind = Kind.NUMERIC
        elif not (facet.askable or facet.is_character):
            character.kind, character.unit = Kind.TEXT, ""
        else:
            ordered = sorted(self.features.of_facet(number), key=lambda at: index.place_of(at) or 0)
            self.states |= {at: state for at in ordered if (state := self._state(at))}
            character.states, character.unit = [self.states[at] for at in ordered if at in self.states], ""
        return character

    def _state(self, feature: int) -> State | None:
        index, value = self.index, int(self.features.value[feature])
        if not (name := value_text(index, value)):
            return None
        nodes = index.feature_nodes.get(feature, [])
        names = self._foreign(index.labels.names[value]) | self._text(nodes, terms.TRANSLATION)
        pictures = self._pictures(index.owners.of_feature(feature)) or self._pictures(value)
        definition = self._text(nodes, terms.DEFINITION) or plain(index.definition(feature))
        return State(names | plain(_TRUTH.get(name, name)), definition, pictures)

    def _add_unused_states(self) -> None:
        """Those that the key lists although no taxon has them, unless a curator has put them away."""
        index, said = self.index, self.index.curation
        for key, value, _ in said.of_features(terms.ORDER):
            node = terms.feature_node(key, value)
            character = self.characters.get(self.features.facet_by_key.get(key, NONE))
            is_kept = is_literal(value) and not said.term(node, terms.HIDDEN) and not said.term(node, terms.MERGED_INTO)
            if character and character.states and is_kept and feature_of(index.graph, self.features, node) is None:
                state = State(plain(text_of(value)), self._text([node], terms.DEFINITION))
                character.states.insert((said.number([node], terms.ORDER) or 1) - 1, state)

    def _add_text(self, taxon: Taxon, character: Character, text: str) -> None:
        if text.strip():
            attribute = taxon.attributes.setdefault(character, Attribute())
            attribute.text = f"{attribute.text}; {text}".removeprefix("; ")

    def _pictures(self, owner: int) -> list[Picture]:
        index, pictures = self.index, []
        for row in index.depictions.of_owner(owner):
            term = index.graph.terms[index.depictions.references[row]]
            if not (is_literal(term) or is_on_web(term)):  # such an IRI means nothing elsewhere, unlike its file's name
                term = index.graph.terms[index.depictions.shown[row]]
            name = index.curation.text([term], terms.FILE_NAME).removeprefix(ADDED_BY_HAND).rpartition(".zip/")[2]
            pictures.append(Picture(name or web_address(term) or text_of(term), *index.credit(row)))
        return pictures

    def _text(self, nodes: list[str], predicate: str) -> Text:
        said = (term for node in reversed(nodes) for term in self.index.curation.terms(node, predicate))
        return {language_of(term): text_of(term) for term in said if is_literal(term)}

    def _foreign(self, texts: np.ndarray) -> Text:
        graph, texts = self.index.graph, texts[texts < self.index.graph.literal_count]
        foreign = map(graph.terms.__getitem__, texts[self.index.labels.language[texts] == OTHER_LANGUAGE].tolist())
        return {language_of(term): text_of(term) for term in foreign}
