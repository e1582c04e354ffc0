"""The parts of BERTScore. The metric itself is in metrics/bertscore.py."""
