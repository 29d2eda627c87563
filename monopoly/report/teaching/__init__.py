"""For a lecturer: lessons, copies of the notebooks, and reading returned homework."""
