"""The HTML report of mined patterns."""
