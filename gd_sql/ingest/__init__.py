"""From results files to rows in the warehouse: stage, recognise, name, load."""
