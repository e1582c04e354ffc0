"""Users' corpora and word lists, and their words."""
