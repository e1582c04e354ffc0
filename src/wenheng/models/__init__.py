"""Transformers models: loading, device choice and batching. Import these modules only when used."""
