"""One file a method. Each has solve(problem), which returns the solution that it settles on."""
