"""Rules from a Python file."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import monopoly as mp
from monopoly.cli import main

SNAKE_EYES = """\
import monopoly as mp

class SnakeEyes(mp.Rules):
    def move(self, state, faces):
        if faces == (1, 1):
            return mp.Card(to="Free Parking")
        return super().move(state, faces)
"""


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(text, encoding="utf-8"):
    Path("house.py").write_text(text, encoding)
    return "house.py"


def test_a_file_is_read_afresh():
    model = mp.Model(rules=Path(saved(SNAKE_EYES, "utf-8-sig")))
    assert model.after(1)["Free Parking"] == pytest.approx(1 / 36)
    edited = mp.Model(rules=saved(SNAKE_EYES.replace("(1, 1)", "(1, 2)")))
    assert edited != model == pickle.loads(pickle.dumps(model)) and "SnakeEyes" in str(model)


def test_a_pickled_model_loads_anywhere():
    """After the file has been read again; and in a process that has never seen the file."""
    model = mp.Model(rules=saved(SNAKE_EYES))
    mp.Model(rules="house.py")
    Path("sweep.pickle").write_bytes(pickle.dumps({"ours": model, "uk": model.replace(board="uk")}))
    Path("house.py").unlink()
    assert pickle.loads(Path("sweep.pickle").read_bytes())["ours"] == model
    code = """if True:
        import pickle
        model = pickle.load(open("sweep.pickle", "rb"))["ours"]
        model = pickle.loads(pickle.dumps(model))
        print(model.after(1)["Free Parking"], model.replace(dice=(4, 4)).after(1)["Free Parking"])
    """
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert list(map(float, printed.split())) == pytest.approx([1 / 36, 1 / 16])


def test_one_class_of_several():
    saved(SNAKE_EYES + "class Other(SnakeEyes):\n    pass")
    with pytest.raises(mp.InputError, match="has SnakeEyes, Other; name one"):
        mp.Model(rules="house.py")
    with pytest.raises(mp.InputError, match="did you mean 'Other'"):
        mp.Model(rules="house.py:Othr")
    assert type(mp.Model(rules="house.py:Other").rules).__name__ == "Other"


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("(1, 1):", "(1, 1)", "house.py, line 5: SyntaxError"),
        ("import monopoly as mp", "", "house.py, line 3: NameError"),
        ("mp.Card", "Card", "house.py, line 6: NameError.*SnakeEyes.move, from Go"),
        ("Free Parking", "Free Barking", "house.py, line 4: .*did you mean 'Free Parking'"),
        ("(mp.Rules)", "", "house.py: has no class"),
    ],
)
def test_an_error_is_shown_at_its_line(old, new, words, capsys):
    with pytest.raises(mp.InputError, match=words):
        mp.Model(rules=saved(SNAKE_EYES.replace(old, new)))
    assert main(["report", "out", "--set", "rules=house.py"]) == 2
    assert "house.py" in capsys.readouterr().err and not Path("out").exists()


def test_the_commands_take_rules():
    model = mp.Model(rules=saved(SNAKE_EYES))
    assert main(["export", "m.csv", "--set", "rules=house.py"]) == 0
    assert mp.Chain.read("m.csv") == model.chain() != mp.Model().chain()
    assert main(["explore", "b.html", "--set", "rules=house.py"]) == 0
    assert "SnakeEyes" in Path("b.html").read_text("utf-8")
    saved(SNAKE_EYES.replace("faces == (1, 1)", "'bus stop' in faces"))
    assert main(["export", "n.csv", "--set", "rules=house.py", "dice=6,[1,2, bus stop]"]) == 0
    assert mp.Chain.read("n.csv").after(1, "Go")["Free Parking"] == pytest.approx(1 / 3)


def test_the_report_follows_the_file():
    command = ["report", "out", "--only", "5", "--set", f"rules={saved(SNAKE_EYES)}"]
    page = Path("out/05_convergence.html")
    assert main(command) == 0
    (copy,) = Path("out/notebooks").glob("*.py")
    assert copy.read_text("utf-8") == SNAKE_EYES
    assert "18 rolls" in page.read_text("utf-8") and "rules = <b>SnakeEyes" in page.read_text(
        "utf-8"
    )
    saved(SNAKE_EYES + "oops(")
    assert main(command) == 2 and "18 rolls" in page.read_text("utf-8")
    saved(SNAKE_EYES.replace("Free Parking", "Boardwalk"))
    assert main(command) == 0 and "18 rolls" not in page.read_text("utf-8") and not copy.exists()
