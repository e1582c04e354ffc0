"""Our metrics inside other libraries' pipelines, one module a library."""
