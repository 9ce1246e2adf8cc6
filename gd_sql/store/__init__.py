"""The warehouse file: its schema, its connections, and the user's queries and labels."""
