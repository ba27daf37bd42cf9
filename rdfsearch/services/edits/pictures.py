"""The pictures of an entity, a facet or a value: adding, crediting, ordering and removing them."""

import io
from dataclasses import dataclass

from kxsite.collections.models import EditRefusedError
from kxsite.engine.formats.images import PictureError
from kxsite.engine.formats.rdf_writer import literal
from kxsite.text import quoted
from rdfsearch.engine.graph import curation as terms
from rdfsearch.engine.graph import vocabulary
from rdfsearch.engine.graph.pictures import ADDED_BY_HAND, content_key, described_by, picture_node
from rdfsearch.engine.query.lookup import trait_by_id
from rdfsearch.models import SourceFile
from rdfsearch.services import sources
from rdfsearch.services.edits.history import StatementDraft
from rdfsearch.services.edits.working_copy import WorkingCopy
from rdfsearch.services.pictures import keep_upload


@dataclass
class Album:
    """The pictures of one thing."""

    working_copy: WorkingCopy
    name: str
    owners: list[int]  # as the index numbers them
    nodes: list[str]  # of which pictures are stated; new ones of the first
    identity: list[tuple[str, str]]  # the predicates and terms that say what a node of curation's stands for

    @classmethod
    def of(cls, working_copy: WorkingCopy, key: str) -> "Album | None":
        """By an entity's key, a facet's, or a feature's id."""
        index, features = working_copy.index, working_copy.index.features
        if (facet := features.facet_by_key.get(key)) is not None:
            about = features.facets[facet]
            nodes = index.curation.facet_nodes(about.keys)
            return cls(working_copy, about.label, [index.owners.of_facet(facet)], nodes, [])
        if trait := trait_by_id(index, key):
            facet_key, number = features.facets[trait.facet].key, int(features.value[trait.feature])
            value, owners = index.graph.terms[number], [index.owners.of_feature(trait.feature), number]
            nodes = [index.feature_node(trait.feature), *index.feature_nodes.get(trait.feature, []), value]
            identity = [(terms.FACET, terms.facet_node(facet_key)), (terms.VALUE, value)]
            return cls(working_copy, index.feature_name(trait.feature), owners, nodes, identity)
        if (entity := index.entity_by_key(key)) is None:
            return None
        node = index.node(entity)
        return cls(working_copy, index.entity_name(entity), [node], [index.graph.terms[node]], [])

    @property
    def rows(self) -> list[int]:
        """In the index's depictions."""
        return [row for owner in self.owners for row in self.working_copy.index.depictions.of_owner(owner)]

    def add(self, files: list[tuple[str, bytes]], credit: str, licence: str) -> StatementDraft:
        """The files join the dataset's originals. Undoing the edit leaves them there, unseen."""
        dataset = self.working_copy.dataset
        for name, content in files:
            try:
                keep_upload(dataset, content)
            except PictureError as error:
                raise EditRefusedError(f"Not saved: {quoted(name)} cannot be used, since {error}.") from error
        stored = sources.store_files(dataset, [(ADDED_BY_HAND + name, io.BytesIO(content)) for name, content in files])
        sources.add_sources(dataset, stored, intent=SourceFile.Intent.SEPARATE)
        draft = self._draft(f"Added {quoted(*(name for name, _ in files))} to the pictures")
        for predicate, term in self.identity:
            draft.state(self.nodes[0], predicate, term)
        for node in (picture_node(content_key(content)) for _, content in files):
            draft.wanted[self.nodes[0], terms.PICTURE, node] = True
            for predicate, text in ((terms.CREDIT, credit), (terms.LICENCE, licence)):
                if text:
                    draft.state(node, predicate, literal(text))
        return draft

    def credit(self, row: int, credit: str, licence: str) -> StatementDraft:
        draft, node = self._draft("Credited a picture"), described_by(self._reference(row))
        draft.state(node, terms.CREDIT, literal(credit))
        draft.state(node, terms.LICENCE, literal(licence))
        return draft

    def show_first(self, row: int) -> StatementDraft:
        """The picture that was put first last has the highest number."""
        draft = self._draft("Chose the main picture")
        draft.state(described_by(self._reference(row)), terms.ORDER, literal(str(self.working_copy.dataset.revision)))
        return draft

    def remove(self, row: int) -> StatementDraft:
        index, draft = self.working_copy.index, self._draft("Removed a picture")
        graph, shown = index.graph, index.graph.terms[index.depictions.shown[row]]
        number = index.depictions.references[row]
        names = {graph.terms[number], shown, *(graph.terms[at] for at in graph.subjects[graph.objects == number])}
        for said in (said for node in self.nodes for said in self.working_copy.statements(node)):
            if said[2] in names and vocabulary.picture_rank(said[1]) is not None:
                draft.wanted[said] = False
        # Or an uploaded file would come back by its name. That also makes visitors wait until it has gone.
        draft.state(described_by(shown), terms.HIDDEN, terms.TRUE)
        return draft

    def _draft(self, summary: str) -> StatementDraft:
        about = "" if terms.is_ours(self.nodes[0]) else self.nodes[0]
        return StatementDraft(self.working_copy, f"{summary} of {quoted(self.name)}", about=about)

    def _reference(self, row: int) -> str:
        index = self.working_copy.index
        return index.graph.terms[index.depictions.references[row]]
