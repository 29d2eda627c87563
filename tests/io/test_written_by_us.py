"""What we write, we read: chains, boards and positions, with any labels."""

import re

import pytest
from drawn import awkward, chances, weights
from hypothesis import example, given, settings
from hypothesis import strategies as st

import monopoly as mp

pytestmark = pytest.mark.filterwarnings("error")
names = awkward.filter(lambda name: re.sub(r"[\x00-\x1f]", "", name).strip())


@st.composite
def chains(draw):
    labels = draw(st.lists(awkward, min_size=1, max_size=4, unique=True))
    return mp.Chain(chances(draw(weights(len(labels)))), labels)


@settings(max_examples=300)
@given(chains(), st.sampled_from(["csv", "csv", "xlsx"]), st.booleans(), st.booleans())
@example(mp.Chain([[1, 0], [0, 1]], [" a", "a "]), "csv", False, False)
@example(mp.Chain([[1, 0], [0, 1]], ["", "two\nlines"]), "csv", False, False)
@example(mp.Chain([[1, 0], [0, 1]], ["", "two\nlines"]), "xlsx", False, False)
def test_chains(tmp_path_factory, chain, ending, exact, by_rows):
    path = tmp_path_factory.mktemp("chain") / f"m.{ending}"
    try:
        mp.export.write_matrix(chain, path, exact, "rows" if by_rows else "columns")
    except mp.InputError as error:
        assert "control character" in str(error) and not path.exists()
        assert not "".join(chain.states).isprintable()
        return
    back = mp.Chain.read(path)
    assert back == chain and back.fractions().equals(chain.fractions())


def test_labels_that_would_be_one_are_not_written(tmp_path):
    with pytest.raises(mp.InputError, match="two would be '1'"):
        mp.export.write_matrix(mp.Chain([[1, 0], [0, 1]], [1, "1"]), tmp_path / "m.csv")


@settings(max_examples=100)
@given(st.data())
def test_boards(tmp_path_factory, data):
    deck = data.draw(names)
    streets = [
        mp.Square(name, "street", data.draw(names), price=60.5, rent=[2, 10])
        for name in data.draw(st.lists(names, min_size=1, max_size=4))
    ]
    squares = [*streets, mp.Square(data.draw(names), "card", deck=deck)]
    squares.append(mp.Square(data.draw(names), "jail"))
    cards = [mp.Card(data.draw(names), to=k) for k in range(len(streets))]
    board = mp.Board(data.draw(names), squares, {deck: cards}, data.draw(names))
    assert mp.Board.read(board.write(tmp_path_factory.mktemp("board") / "b.toml")) == board


@st.composite
def seats(draw, name):
    deeds = names | st.integers(0, 39)
    square = (
        st.none()
        | deeds
        | st.builds(mp.State, deeds, st.just(0), attempts=st.none() | st.integers(0, 2))
    )
    owns = st.dictionaries(deeds, st.sampled_from([0, 3, "hotel"]), max_size=3)
    mortgaged = st.lists(deeds, max_size=2)
    cash = st.integers(0, 5000) | st.just(0.5)
    return mp.Seat(draw(cash), draw(square), draw(owns), draw(mortgaged), name=name)


@settings(max_examples=100)
@given(st.data(), names, st.integers(0, 1))
def test_positions(tmp_path_factory, data, name, to_move):
    position = mp.Position([data.draw(seats(name)), data.draw(seats(None))], to_move)
    path = position.write(tmp_path_factory.mktemp("position") / "p.toml")
    assert mp.Position.read(path) == position
