"""The wording that all outputs share. Nothing here reads a warehouse."""
