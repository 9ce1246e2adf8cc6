"""Tables for a paper, as LaTeX that fits a 5.5-inch page."""
