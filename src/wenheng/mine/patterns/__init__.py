"""Grow seed patterns by analogy, and confirm each new one in the corpus."""
