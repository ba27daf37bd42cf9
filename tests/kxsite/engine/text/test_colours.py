import pytest

from kxsite.engine.text.colours import colours_in


@pytest.mark.parametrize(
    ("name", "colours"),
    [
        ("White", ["#ffffff"]),
        ("dark white", ["#a6a6a6"]),
        ("black-and-whitish", ["#1b1b1b", "#ffffff"]),
        ("reddish", ["#c9302c"]),
        ("red deer", []),
        ("fish", []),
    ],
)
def test_a_name_gives_colours_only_if_it_says_nothing_else(name, colours):
    assert colours_in(name) == colours
