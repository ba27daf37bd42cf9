import pytest

from rdfsearch.engine.graph.classes import EVERYTHING, Scope, UnknownClassError
from rdfsearch.engine.graph.labels import Labels
from tests.rdfsearch.graphs import EX, graph_of


def things(kind, count, statements=":colour :c{n} ; :size :s{n} ; :eats :e{n}"):
    return "".join(
        f':{kind}{n} a :{kind} ; rdfs:label "{kind} {n}" ; {statements.format(n=n)} .\n' for n in range(count)
    )


def scope_of(text, wanted=""):
    graph = graph_of(text)
    return Scope.of(graph, Labels.of(graph), wanted)


def test_the_class_that_most_is_said_of_wins_over_a_more_numerous_one():
    documents = "".join(f":page{n} a :Document ; :topic :Bird{n % 5} .\n" for n in range(40))
    scope = scope_of(things("Bird", 5) + documents)
    assert (scope.chosen, len(scope.entities)) == (EX + "Bird", 5)


def test_peers_are_searched_together():
    scope = scope_of(things("Bird", 30) + things("Mammal", 4))
    assert (scope.chosen, len(scope.entities)) == (EVERYTHING, 34)


def test_a_superclass_gathers_its_subclasses():
    scope = scope_of(
        things("Bird", 6) + things("Mammal", 4) + ":Bird rdfs:subClassOf :Animal . :Mammal rdfs:subClassOf :Animal ."
    )
    assert (scope.chosen, len(scope.entities)) == (EX + "Animal", 10)


def test_what_describes_the_leading_class_is_no_peer_of_it():
    books = things("Book", 9, ":made [ :by :Author{n} ] ; :genre :g ; :pages {n} ; :language :l")
    assert scope_of(books + things("Author", 9)).chosen == EX + "Book"


def test_untyped_data_is_searched_whole_without_its_vocabulary():
    scope = scope_of(':a :eats :fish . :b :eats :seeds . :eats rdfs:label "Diet" .')
    assert (scope.chosen, len(scope.entities)) == (EVERYTHING, 2)


def test_a_class_that_the_data_lacks_is_refused_with_those_it_has():
    with pytest.raises(UnknownClassError, match=f"classes are: {EX}Bird"):
        scope_of(things("Bird", 2), EX + "Fish")


def test_a_thing_that_a_name_points_to_is_still_searched():
    scope = scope_of(""":team rdfs:label "Team" ; :name :striker, :keeper, [ rdfs:label "The Reds" ] .
        :striker rdfs:label "Striker" ; rdfs:comment "Scores." . :keeper rdfs:label "Keeper" ; :bornIn :town .""")
    assert len(scope.entities) == 3
