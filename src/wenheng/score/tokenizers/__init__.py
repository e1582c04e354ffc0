"""What each tokeniser does. The loop that applies these rules is kernels/scanner.py."""
