"""What the report says. Each function here makes one section from a session."""
