"""Reading what a command printed, however it was wrapped and padded."""

from rich.cells import cell_len


def words(printed):
    """The output on one line, with its wrapping and its columns' padding taken out."""
    return " ".join(printed.split())


def lines_of(printed):
    return [words(line) for line in printed.splitlines()]


def opening(printed):
    """The first paragraph, which holds the answer."""
    return words(printed.split("\n\n")[0])


def fits_a_screen(printed):
    lines = printed.splitlines()
    return len(lines) <= 60 and max(map(cell_len, lines)) <= 120
