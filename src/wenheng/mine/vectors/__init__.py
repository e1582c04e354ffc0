"""Word vectors: their files, queries and tests."""
