"""From a table of squares to the parts of a board. docs/boards.md states the rules."""
