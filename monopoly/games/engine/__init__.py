"""The rule book of a whole game, compiled by numba. Importing a module here loads numba.

Each file is one heading, and uses only those above it:

    state       all that there is to know about a game in progress
    sets        sets of deeds
    seating     the order of play
    story       telling what happens
    cash        handing over money
    allowed     which deeds may be mortgaged, and which built on
    ownership   who holds which deed
    mortgages   mortgaging a deed, and lifting the mortgage
    building    houses and hotels
    rent        what a visitor owes
    asking      putting a question to a strategy that is written in Python
    computer    what the built-in player decides
    decisions   which of those two decides
    sales       buying from the bank, and auctions
    debts       paying, or going bankrupt
    equipment   the dice, board and cards, as tables
    cards       the money on a card
    turn        one turn, roll by roll
    winning     who has won, once play has stopped
    play        whole games
    acts        what a strategy can do after its turn, and what may stop it

How a piece moves is not decided here, but looked up in tables that `rules/moves.py` makes.
The arithmetic of a title deed and of even building is shared with the rest of the package, and
stands in `rules/deeds.py`.
"""
