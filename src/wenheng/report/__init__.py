"""Tables and HTML pages that every tool's report is made of."""
