"""The SQL files: reading them, installing them and describing them."""
