"""From the bytes of a file to its records, whatever their format."""
