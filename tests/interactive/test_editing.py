"""Changing the cards and the start in the interactive board."""

import random

import numpy as np
import pytest
from playwright.sync_api import expect

import monopoly as mp


class Shortcuts(mp.Rules):
    def move(self, state, faces):
        return [mp.Card(by=7), mp.Card(by=15)] if faces == (1, 1) else super().move(state, faces)

    def land(self, square, faces):
        if square == 22:  # a card square, which now draws only half the time
            return {mp.Card(to=7): 0.5, None: 0.5}


@pytest.fixture
def show(page, tmp_path):
    def opened(model):
        page.goto(mp.explorer(model, seed=1).save(tmp_path / "board.html").as_uri())
        page.click("#tab-game")

    return opened


def settles(page):
    texts = (page.inner_text(f"#settles-{which}") for which in ("top", "all"))
    return [int(text.removeprefix("roll ").replace(",", "")) for text in texts]


def test_blank_cards_by_keyboard(page, show):
    show(mp.Model())
    found = [settles(page)[0]]
    assert page.is_hidden("#changed") and "New York Avenue has" in page.inner_text("#race-words")
    for _ in range(4):
        page.press("#more", "Enter")
        found.append(settles(page)[0])
    assert found == [590, 1219, 19157, 26, 29]
    page.click("#tab-expected")
    assert "× 10, not 6" in page.inner_text("#changed")
    page.click("#put-back")
    page.click("#tab-game")
    assert settles(page) == [590, 3143] and page.is_hidden("#changed")


def test_every_change_is_listed_and_one_button_undoes_all(page, show):
    show(mp.Model())
    page.click("#setup summary")
    page.select_option("#policy", "stay")
    assert page.inner_text("#changes") == "in jail, stay and roll, not pay at once."
    assert page.inner_text("#unchanged") == "changed" and settles(page)[0] == 153
    page.click("#more")
    page.select_option("#start", "Boardwalk")
    assert len(page.inner_text("#changes").split("; ")) == 3
    page.click("#put-back")
    assert settles(page) == [590, 3143] and page.is_hidden("#changed")
    assert page.input_value("#policy") == "leave"


def test_the_race_marks_where_its_line_crosses_zero(page, show):
    show(mp.Model())
    assert page.text_content("#race text.crossing") == "they cross at roll 590"
    points = page.get_attribute("#race polyline", "points").split()
    last_behind = max(x for x, y in (map(float, point.split(",")) for point in points) if y > 58)
    assert abs(page.locator("#race path.crossing").evaluate("e => e.getBBox().x") - last_behind) < 2


@pytest.mark.parametrize("jail", ["leave", "stay"])
def test_random_edits_agree_with_the_package(page, show, jail):
    rng, us = random.Random(jail), mp.Board.read("us")
    show(mp.Model(jail="leave" if jail == "stay" else "stay", rules=Shortcuts()))
    page.click("#setup summary")
    page.select_option("#policy", jail)
    decks = {name: {} for name in us.decks}  # for each kind: a card, and its copies
    for name, cards in us.decks.items():
        for card in cards:
            kind = us.describe(card) if card.moves else "Blank (no move)"
            decks[name].setdefault(kind, [card, 0])[1] += card.copies
    for _ in range(12):
        name = rng.choice(list(decks))
        kind, start = rng.choice(list(decks[name])), rng.choice(["Go", "In Jail", "Boardwalk"])
        decks[name][kind][1] = rng.choice([0, 1, 2, 7]) + kind.startswith("Blank")
        page.select_option("#kind", label=f"{name}: {kind}")
        page.fill("#copies", str(decks[name][kind][1]))
        page.press("#copies", "Enter")
        page.select_option("#start", start)
        board = us
        for deck, kinds in decks.items():
            cards = [mp.Card(**vars(card) | {"copies": n}) for card, n in kinds.values() if n]
            board = board.with_deck(deck, cards)
        model = mp.Model(board, jail, rules=Shortcuts())
        row = mp.sweep({"edited": model}, start=start).iloc[0]
        assert settles(page) == [row.top_settles, row.all_settle]
        assert (f"{row.loser} has" in page.inner_text("#race-words")) == (row.gap > 0)
        assert np.allclose(page.evaluate("ui.game.steady"), model.steady_state(), atol=1e-12)
        arrivals = model.steady_state(count="arrivals")
        assert np.allclose(page.evaluate("ui.game.arrivals()"), arrivals, atol=1e-12)
        shown = page.locator(".square").evaluate_all("cs => cs.map(c => +c.dataset.value)")
        assert np.allclose(shown, model.visits(40, start) / 40, atol=1e-12)


def test_a_routes_fraction_follows_the_deck(page, show):
    show(mp.Model())
    page.click("#more")
    page.click("#tab-next")
    page.locator(".square").nth(39).hover()
    assert page.inner_text(".ways dd") == "1/102"  # a seven, and then one card of 17


def test_an_empty_deck_a_tie_and_a_large_board(page, show):
    squares = [mp.Square("Go", "go"), mp.Square("Luck", "card", deck="luck")]
    squares += [mp.Square(f"s{k}") for k in range(3)]
    show(mp.Model(mp.Board("Even", squares, {"luck": [mp.Card()]}), dice=[2]))
    assert "tie in the long run" in page.inner_text("#race-words")
    page.click("#fewer")
    assert "needs at least one card" in page.inner_text("#edit-note")
    assert page.input_value("#copies") == "1" and page.is_hidden("#changed")
    ring = mp.Board(
        "Long", squares + [mp.Square(f"t{k}") for k in range(300)], {"luck": [mp.Card()]}
    )
    page.goto("about:blank")
    page.set_content(mp.explorer(mp.Model(ring)).html)
    page.click("#tab-game")
    page.click("#more")
    assert "too large" in page.inner_text("#edit-note") and page.is_hidden("#changed")


def test_results_stand_beside_their_controls_on_a_phone(page, show):
    page.set_viewport_size({"width": 390, "height": 844})
    show(mp.Model())
    page.click("#more")
    for result in ("#settles-top", "#race", "#more"):
        expect(page.locator(result)).to_be_in_viewport(ratio=0.99)
    page.click("#tab-next")
    page.click("#roll-10000")
    expect(page.locator("#risk-total")).to_be_in_viewport(ratio=0.99)
    page.click("#tab-next")
    page.click("#setup summary")
    page.select_option("#place", "23")
    for result in ("#place", "#risk-total"):
        expect(page.locator(result)).to_be_in_viewport(ratio=0.99)
