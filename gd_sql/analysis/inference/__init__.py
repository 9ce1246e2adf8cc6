"""The tables of `stats`, `sequence` and `dynamics`, which test what the scores mean."""
