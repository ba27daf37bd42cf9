from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from mediaretrieval.engine.catalogue import Catalogue, Choice, Period

DATES = st.builds(
    lambda day, length: day.isoformat()[:length],
    st.dates(date(2009, 1, 1), date(2012, 3, 1)),
    st.sampled_from([0, 4, 7, 10]),
)
TAGS, SITES = st.lists(st.sampled_from(["dog", "Dog", "sea", "C#"]), max_size=3), st.sampled_from(["", "a", "b"])


def catalogue_of(rows):
    ids, (days, tags, sites) = range(1, len(rows) + 1), ([row[at] for row in rows] for at in range(3))
    return Catalogue.of(ids, [f"{pk:03}" for pk in ids], days, {"tag": tags, "site": map(list, sites)})


@given(st.lists(st.tuples(DATES, TAGS, SITES), max_size=25), TAGS, st.lists(st.sampled_from("abc")), DATES, DATES)
def test_the_list_and_its_counts_are_what_going_through_the_items_gives(rows, tags, sites, first, last):
    catalogue, choice = catalogue_of(rows), Choice({"tag": tags, "site": sites}, first, last)
    matching = [
        pk
        for pk, (day, own, site) in enumerate(rows, 1)
        if {tag.lower() for tag in tags} <= {tag.lower() for tag in own}
        and (not sites or site in sites)
        and (not first + last or day and first <= day <= f"{last}~")
    ]
    assert catalogue.listed(choice, "added").tolist() == catalogue.listed(choice, "-name").tolist()[::-1] == matching
    by_date = [rows[pk - 1][0] for pk in catalogue.listed(choice, "-date")]
    assert by_date == sorted(by_date, reverse=True)
    for facet, kept in (("tag", tags), ("site", [])):
        for value, count in catalogue.counts(choice, facet).items():
            assert count == len(catalogue.listed(Choice(choice.values | {facet: [*kept, value]}, first, last), "name"))
    undated = Choice(choice.values)
    for period in catalogue.periods(undated):
        assert period.count == len(catalogue.listed(Choice(choice.values, period.first, period.last), "date"))


def test_dates_go_by_years_then_months_then_days():
    catalogue = catalogue_of(
        [(day, [], "") for day in ("2011", "2012-05", "2012-06-03", "2012-06-03", "2012-06-04", "")]
    )

    def bars(within):
        return catalogue.periods(Choice({}, within, within))

    assert bars("") == [Period("2011", "2011", 1), Period("2012", "2012", 4)]
    assert bars("2012") == [Period("2012-05", "2012-05", 1), Period("2012-06", "2012-06", 3)]
    assert bars("2012-06") == [Period("2012-06-03", "2012-06-03", 2), Period("2012-06-04", "2012-06-04", 1)]
    assert (bars("2011"), bars("1990")) == ([Period("2011", "2011", 1)], [])
