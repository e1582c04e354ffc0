"""Find the answer in a solution, and tell whether two answers are the same."""
