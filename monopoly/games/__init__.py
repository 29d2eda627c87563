"""Whole games: players with money, played to the end. docs/games.md is the manual.

`game`, `player`, `strategy`, `tournament` and `position` are what users call. `engine/` is the rule
book. `setup` lays out a game's `settings` for it, `session` runs it, and `outcome` reads off what
happened. `host`, `live` and `view` stand between it and a user's strategy. `trades` and `advice`
compare positions.
"""
