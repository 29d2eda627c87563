"""The compiled roll, and runs of pieces that only move. Importing a module here loads numba."""
