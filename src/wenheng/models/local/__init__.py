"""A Transformers model in this process."""
