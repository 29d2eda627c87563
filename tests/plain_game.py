"""Monopoly's movement with dice and cards and nothing else. It imports nothing from the package.

A square is "go", "jail", "go_to_jail", "plain", "railroad", "utility" or the name of a deck.
A card is None, "jail", "free", ("to", position), ("by", steps) or ("nearest", kind).

Own rules are plain functions. `doubles(shown)` is true or false. `moves(state, shown)` lists
equally likely lists of cards, and `lands(square, shown)` equally likely cards, where "usual" leaves
the square alone. Their cards may also be ("cash", amount).
"""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

US_SQUARES = ["plain"] * 40
for kind, places in {
    "go": [0],
    "jail": [10],
    "go_to_jail": [30],
    "railroad": [5, 15, 25, 35],
    "utility": [12, 28],
    "chance": [7, 22, 36],
    "chest": [2, 17, 33],
}.items():
    for place in places:
        US_SQUARES[place] = kind
US_DECKS = {
    "chest": [("to", 0), "jail", "free"] + [None] * 13,
    "chance": [("to", place) for place in (0, 5, 11, 24, 39)]
    + [("nearest", "railroad")] * 2
    + [("nearest", "utility"), ("by", -3), "jail", "free"]
    + [None] * 5,
}


@dataclass
class Game:
    squares: list = field(default_factory=US_SQUARES.copy)
    decks: dict = field(default_factory=US_DECKS.copy)
    dice: tuple = ((1, 2, 3, 4, 5, 6),) * 2
    jail: str = "leave"
    max_doubles: int | None = 3
    jail_turns: int = 3
    jail_doubles_roll_again: bool = False
    doubles: object = None
    moves: object = None
    lands: object = None

    def roll(self, state, pick, draw=None, pay=lambda: None):
        """From (square, doubles, misses or None): the next state, arrivals and salaries."""
        here, doubles, misses = state
        self.cash, self.stops = 0, []  # of this roll: from the rules, and the squares that acted
        shown = [pick(die) for die in self.dice]
        double = len(shown) > 1 and len(set(shown)) == 1
        double = self.doubles(shown) if self.doubles else double
        again = double and self.max_doubles is not None
        if misses is not None and self.jail == "stay":
            if not double and misses < self.jail_turns - 1:
                return (here, 0, misses + 1), [], 0
            again = again and self.jail_doubles_roll_again and self.max_doubles > 1
        if misses is not None and not (double and self.jail == "stay"):
            pay()
        doubles = doubles + 1 if again else 0
        arrivals, salaries = [], 0
        jailed = again and doubles == self.max_doubles and "jail" in self.squares
        doubles = 0 if doubles == self.max_doubles else doubles
        plan = (
            [] if jailed else pick(self.moves(state, shown)) if self.moves else [("by", sum(shown))]
        )
        for card in plan:
            while card not in (None, "free") and not jailed:
                if card == "jail":
                    jailed = True
                    break
                if card[0] == "cash":
                    self.cash += card[1]
                    break
                steps = card[1] if card[0] == "by" else self.steps_to(here, card[1])
                for _ in range(abs(steps)):
                    here = (here + (1 if steps > 0 else -1)) % len(self.squares)
                    salaries += steps > 0 and self.squares[here] == "go"
                arrivals.append(here)
                kind = self.squares[here]
                card = pick(self.lands(here, shown)) if self.lands else "usual"
                if card == "usual" and kind in self.decks:
                    card = draw(kind) if draw else pick(self.decks[kind])
                elif card == "usual":
                    self.stops.append(here)
                    card = "jail" if kind == "go_to_jail" else None
        if not jailed:
            return (here, doubles, None), arrivals, salaries
        prison = self.squares.index("jail")
        return (prison, 0, 0), [*arrivals, prison], salaries

    def steps_to(self, here, goal):
        ahead = [(here + steps) % len(self.squares) for steps in range(1, len(self.squares) + 1)]
        kinds = ["railroad", "utility"] if goal == "property" else [goal]
        return 1 + [place == goal or self.squares[place] in kinds for place in ahead].index(True)

    def outcomes(self, state):
        """Each result of `roll` with its exact chance, by replaying it with every choice."""
        scripts = [[]]
        while scripts:
            script, sizes = scripts.pop(), []

            def pick(options, script=script, sizes=sizes):
                if len(sizes) == len(script):
                    scripts.extend(script + [k] for k in range(1, len(options)))
                    script.append(0)
                sizes.append(len(options))
                return options[script[len(sizes) - 1]]

            result, chance = self.roll(state, pick), Fraction(1)
            for size in sizes:
                chance /= size
            yield result, chance

    def play(self, rolls, rng, piles=False):
        """The rolls that ended on each square. With `piles`, cards go to the bottom."""
        stacks = {name: rng.sample(cards, len(cards)) for name, cards in self.decks.items()}
        state, ends, held = (self.squares.index("go"), 0, None), Counter(), []

        def draw(deck):
            card = stacks[deck].pop(0)
            held.append(deck) if card == "free" else stacks[deck].append(card)
            return card

        def pay():
            if held:
                stacks[held.pop()].append("free")

        for _ in range(rolls):
            state = self.roll(state, rng.choice, draw if piles else None, pay)[0]
            ends[state[0]] += 1
        return [ends[place] for place in range(len(self.squares))]
