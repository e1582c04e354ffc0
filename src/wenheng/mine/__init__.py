"""Word vectors, analogies, and the subject–event patterns that they find in posts."""
