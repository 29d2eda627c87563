"""What a model takes and gives, beyond the rules."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import monopoly as mp
from monopoly.cli import main


def test_answers_by_state_are_summed_by_square():
    for model in (mp.Model(), mp.Model(max_doubles=None)):  # the second has 40 states
        by_state = model.chain().steady_state()
        pd.testing.assert_series_equal(
            model.by_square(by_state), model.steady_state(), check_names=False
        )
        assert mp.plots.squares(model, by_state).patches[30].get_height() == 0
    orange = 0.02792417 + 0.02935585 + 0.03085169  # Butler's
    assert mp.Model().by_group(mp.Model().chain().steady_state())["orange"] == approx(orange)


def test_a_state_is_not_its_square(recwarn):
    chain = mp.Model().chain()
    whole = chain.hitting_time([state for state in chain.states if "Boardwalk" in state])["Go"]
    assert whole == approx(37.898, abs=5e-4) and not recwarn
    with pytest.warns(UserWarning, match=r"m.hitting_time\('Boardwalk'\)"):
        assert chain.hitting_time("Boardwalk")["Go"] == approx(46.45, abs=5e-3)


def test_dice_as_people_write_them(tmp_path, capsys):
    assert [mp.Model(dice=text).dice for text in ("d6", "6,6", "1d4 + D8")] == [
        (6,),
        (6, 6),
        (4, 8),
    ]
    assert main(["export", "--set", "jail=stay", "dice=1,2,3,4,5,6", str(tmp_path / "b.csv")]) == 0
    assert "write [[1, 2, 3, 4, 5, 6]]" in capsys.readouterr().err and (tmp_path / "b.csv").exists()


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: mp.Chain.from_rule(0, {0: {0: 1}}), "step: needs a function"),
        (lambda: mp.Chain.from_rule([0], lambda s: {0: 1}), "cannot be a state"),
        (lambda: mp.Chain.from_rule(0, lambda s: [((0, []), 1)]), "is not a state"),
        (lambda: mp.Model(dice=np.array(6)), "not a list of dice"),
        (lambda: mp.Board.from_toml("squares = " + "[" * 5000 + "]" * 5000), "not valid TOML"),
        (lambda: mp.export.write_matrix(mp.Chain([[1]], ["a\x01"]), "m.xlsx"), "control character"),
    ],
)
def test_no_raw_exceptions(call, words):
    with pytest.raises(mp.InputError, match=words):
        call()
