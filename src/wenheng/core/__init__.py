"""Errors, users' files, scripts of text and the parallel map: what every tool needs."""
