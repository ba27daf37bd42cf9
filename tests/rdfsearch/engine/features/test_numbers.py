import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rdfsearch.engine.features.numbers import Scale


@given(st.booleans(), st.sampled_from([0.0, 0.05]), st.floats(1e-6, 10), st.floats(-1e100, 1e100) | st.floats(0, 100))
def test_one_number_lies_exactly_where_an_array_of_it_does(logarithmic, shift, unit, number):
    scale = Scale(logarithmic, shift, unit)
    assert scale.position_of(number) == scale.position(np.array([number]))[0]
