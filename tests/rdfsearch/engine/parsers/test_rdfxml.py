import pytest


def rdf(properties, doctype=""):
    """A heron with `properties` on line 3, between statements that must survive."""
    return f"""{doctype}<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="e:">
        <rdf:Description rdf:about="e:heron"><e:before>1</e:before>
        {properties}
        <e:after>2</e:after></rdf:Description>
        <e:Bird rdf:about="e:wren"/></rdf:RDF>"""


OTHERS = {'heron before "1"', 'heron after "2"', "wren a Bird"}


@pytest.mark.parametrize(
    ("written", "read_as"),
    [
        ('<e:p>Wades <a href="/x">in</a> <i>re</i>eds.</e:p>', '"Wades in reeds."'),
        ("<e:p><p>One.</p><p>Two.<br/>Three. <br/>Four.</p></e:p>", '"One. Two. Three. Four."'),
        ("<e:p>Q&A: 1 < 2</e:p>", '"Q&A: 1 < 2"'),
        ("<e:p>caf&eacute; &amp; bar</e:p>", '"café & bar"'),
        ("<e:p>one</a> two<br>three <a href=x>four</e:p>", '"one two three four"'),
        ("<e:p>a\x0bb</e:p>", '"a b"'),
        ("<e:p>open", '"open"'),
        ("<e:p>misspelt</e:q>", '"misspelt"'),
        ('<e:p rdf:resource="e:fish">', "fish"),
        ('<e:p rdf:resource="e:grey heron"/>', "grey%20heron"),
    ],
)
def test_repairs_keep_the_value(reading, written, read_as):
    heron = reading(rdf(written))
    assert heron.statements == OTHERS | {f"heron p {read_as}"}
    assert set(heron.notes) == {("repaired", 3)}


@pytest.mark.parametrize(
    "written",
    [
        '<e:p rdf:resource="e:fish">text</e:p>',
        '<e:p xml:lang="en_GB">text</e:p>',
        "<undeclared:p>text</undeclared:p>",
        "<e:p rdf:resource=fish/>",
        '<e:p><e:A rdf:about="e:a"/><e:B rdf:about="e:b"/></e:p>',
        '<e:p><e:A rdf:nodeID="1 2"/></e:p>',
        '<e:p rdf:resource="&unknown;fish"/>',
        "<e:p>caf\udce9</e:p>",
        "stray text",
    ],
)
def test_a_bad_property_costs_only_itself(reading, written):
    heron = reading(rdf(written).encode(errors="surrogateescape"))
    assert heron.statements == OTHERS
    assert [action for action, _ in heron.notes] == ["skipped"]
    assert heron.notes[0][1] == 3


def test_a_dropped_list_item_does_not_renumber_the_others(reading):
    heron = reading(rdf('<rdf:li xml:lang="?">one</rdf:li><rdf:li>two</rdf:li>'))
    assert heron.statements == OTHERS | {'heron <rdf:_2> "two"'}


def test_declared_xml_literals_keep_their_markup(reading):
    heron = reading(rdf('<e:p rdf:parseType="Literal">a &amp; <b>b</b>.</e:p>'))
    assert (heron.statements - OTHERS, heron.notes) == ({'heron p "a &amp; <b>b</b>."^^<rdf:XMLLiteral>'}, [])


@pytest.mark.parametrize("ampersand", ["&amp;", "&"])
def test_the_declared_encoding_and_internal_entities_apply(reading, ampersand):
    prolog = '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE r [<!ENTITY name "Héron">]>'
    heron = reading(rdf(f"<e:p>&name; {ampersand} é</e:p>", prolog).encode("latin-1"))
    assert heron.statements == OTHERS | {'heron p "Héron & é"'}


def test_a_blank_line_before_the_declaration_is_harmless(reading):
    assert reading(rdf("", '\n<?xml version="1.0"?>')).statements == OTHERS


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE r [<!ENTITY x SYSTEM "{folder}/text">]>',
        '<!DOCTYPE r SYSTEM "{folder}/dtd">',
        '<!DOCTYPE r [<!ENTITY % outside SYSTEM "{folder}/dtd"> %outside;]>',
    ],
)
def test_no_local_file_is_read(reading, tmp_path, doctype):
    (tmp_path / "text").write_text("private")
    (tmp_path / "dtd").write_text('<!ENTITY x "private">')
    heron = reading(rdf("<e:p>&x;</e:p>", doctype.format(folder=tmp_path.as_uri())))
    assert heron.statements == OTHERS
    assert "the entity x is not defined" in heron.report


def test_entities_that_multiply_are_refused(reading):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    heron = reading(rdf("<e:p>&e10;</e:p>", f'<!DOCTYPE r [<!ENTITY e0 "ha">{entities}]>'))
    assert heron.statements == set()
    assert "amplification" in heron.report


def test_a_standard_prefix_need_not_be_declared(reading):
    read = reading(rdf("<rdfs:label>Heron</rdfs:label>", doctype='<?xml version="1.0"?><!-- <birds> -->'))
    assert read.statements == OTHERS | {'heron <http://www.w3.org/2000/01/rdf-schema#label> "Heron"'}
    assert read.notes == [("repaired", 3)]
