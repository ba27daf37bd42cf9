import pytest


@pytest.mark.parametrize(
    ("faulty", "kept", "action"),
    [
        (":a :b no:c, :d ; :e :f .", {"a b d", "a e f"}, "skipped"),
        (':a :b "open .', set(), "skipped"),
        (':a :b "open ;\n  :c :d .', {"a c d"}, "skipped"),
        (':a :b """open .\n:c :d """long""" .', {'c d "long"'}, "skipped"),
        (':a :b "a "quoted" word" ; :c :d .', {"a c d"}, "skipped"),
        (":a :b <e:open .", set(), "skipped"),
        (":a :b ;\n  :c :d .", {"a c d"}, "skipped"),
        (":a :b [ :c :d ;\n  :e :f .", set(), "skipped"),
        (":a :b :c :d ; :e :f ] .", set(), "skipped"),
        (":a :b :c :d :e :f ; :g :h .", set(), "skipped"),
        (":a :b :c . :d :e ;\n  :f :g .", {"a b c"}, "skipped"),
        ("{ :a :b :c . :d :e :f } => { :a :b :d } .", set(), "skipped"),
        (":a :says { :b :c :d . :e :f :g } ; :h :i .", {"a h i"}, "skipped"),
        (":a :b << :c :d :e >>, :f .", {"a b f"}, "skipped"),
        (":g { :a :b no:c . :a :b :d }", {"a b d"}, "skipped"),
        (":a :b :c\n:d :e :f ; :g :h .", {"a b c", "d e f", "d g h"}, "repaired"),
        (":a :b :c\n  :d :e, :f ;\n  :g :h .", {"a b c", "a d e", "a d f", "a g h"}, "repaired"),
        ("@prefix x: <e:x>\nx:a :b :c .", {"xa b c"}, "repaired"),
        (":a :b <e:c d> .", {"a b c%20d"}, "repaired"),
    ],
)
def test_a_fault_costs_only_itself_and_invents_nothing(reading, faulty, kept, action):
    turtle = reading(f"@prefix : <e:> .\n:before :p :o .\n{faulty}\n:after :p :o .\n")
    assert turtle.statements == kept | {"before p o", "after p o"}
    assert turtle.notes == [(action, 3)]


def test_a_missing_comma_spares_the_other_lines(reading):
    turtle = reading("@prefix : <e:> .\n:a :b :c ;\n  :d :e :f ;\n  :g :h .")
    assert (turtle.statements, turtle.notes) == ({"a b c", "a g h"}, [("skipped", 3)])


def test_a_failed_redeclaration_does_not_leave_the_old_meaning(reading):
    turtle = reading("@prefix x: <e:old> .\n@prefix x: e:new .\nx:a x:b x:c .\n")
    assert (turtle.statements, turtle.notes) == (set(), [("skipped", 2), ("skipped", 3)])


def test_a_fault_does_not_change_how_the_rest_is_read(reading):
    sound = """BASE <http://example.org/a/>
        PREFIX : <e:> @prefix x.y: <../b#> .
        <c> :d x.y:e.f, :g\\,h, -1.5e3, .5, true, 'it"s # no comment'@en-GB, "1" ^^x.y:t ; ; # a "comment
            :list ( 1 [ :i _:j ] ( ) "" ) .
        [ :k _:j ] :l '''two. ;
        lines''' . [ :m 1 ] .
    """
    clean, salvaged = reading(sound), reading(sound + "no:a no:b no:c .\n")
    assert (len(clean.rows), clean.notes) == (20, [])
    assert (salvaged.statements, salvaged.notes) == (clean.statements, [("skipped", 7)])


@pytest.mark.parametrize("fault", ["", "<e:a> <e:b> no:c ."])
def test_a_standard_prefix_need_not_be_declared(reading, fault):
    read = reading(f'@prefix dc: <e:> .\n<e:a> dc:b "see owl:Thing" ;\n  skos:note "1"^^xsd:int .\n{fault}')
    assert read.statements == {
        'a b "see owl:Thing"',
        'a <http://www.w3.org/2004/02/skos/core#note> "1"^^<http://www.w3.org/2001/XMLSchema#int>',
    }
    assert read.notes == [("repaired", 3), ("repaired", 3)] + [("skipped", 4)] * bool(fault)
