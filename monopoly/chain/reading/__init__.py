"""From a table, as people write one, to a square matrix. docs/files.md states the rules."""
