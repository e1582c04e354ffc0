"""One metric a file: its options, and the tokenisers and kernel they lead to."""
