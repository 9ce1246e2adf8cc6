"""Tables and conversations as text. Whatever the data holds stays text."""
