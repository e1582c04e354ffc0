"""Users' files as records of named fields, one module a format. `formats.open_table` opens them."""
