"""Perplexity, and bits per byte and per character, from a model or from log-probabilities."""
