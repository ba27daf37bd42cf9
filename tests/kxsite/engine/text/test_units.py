from concurrent.futures import ThreadPoolExecutor

from kxsite.engine.text import units


def test_units_that_were_first_read_at_the_same_time_can_be_compared():
    units._unit.cache_clear()
    units._new_registry.cache_clear()
    with ThreadPoolExecutor(2) as threads:
        assert all(threads.map(units.is_unit, ["kilograms", "year"]))
    assert units.symbol("kilograms") == "kg"
