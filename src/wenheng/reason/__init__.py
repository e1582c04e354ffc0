"""Find a solution's weakest step and resume from it, beside the methods that it rivals."""
