"""The rules, each written once: dice, moves, landings and deeds.

`questions` and `answers` let a user change them. `tally`, `naming` and `stories` read off routes.
"""
