"""Results files to records. Only this package knows JSON paths. It neither matches nor scores."""
