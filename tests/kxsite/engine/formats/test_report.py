from kxsite.engine.formats.report import Note, grouped


def test_notes_of_one_cause_are_told_once_with_every_place():
    notes = [
        Note("repaired", "a.rdf", "the HTML in <about> was read as plain text", 3),
        Note("skipped", "t.csv", "“Total” is a row of totals", 9),
        Note("repaired", "b.rdf", "the HTML in <about> was read as plain text", 7),
        Note("repaired", "c.rdf", "the HTML in <title> was read as plain text"),
        Note("skipped", "t.csv", "“Source: field notes” is a footnote", 10),
    ]
    assert [line for group in grouped(notes) for line in group.lines()] == [
        "repaired: a.rdf, line 3: the HTML in <about> was read as plain text",
        "  and 2 more like it: b.rdf, line 7; c.rdf (<title>)",
        "skipped: t.csv, line 9: “Total” is a row of totals",
        "skipped: t.csv, line 10: “Source: field notes” is a footnote",
    ]
