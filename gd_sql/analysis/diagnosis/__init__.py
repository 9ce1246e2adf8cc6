"""What goes wrong and where: causes, hot spots, specimens and suspect tasks."""
