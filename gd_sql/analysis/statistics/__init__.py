"""The tests and intervals, on plain arrays. An undefined value is None, with a note saying why."""
