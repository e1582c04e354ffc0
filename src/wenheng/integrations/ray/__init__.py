"""Score on Ray Data: workers count rows, and the driver merges them as one machine would."""

from wenheng.integrations.ray.cluster import connection
from wenheng.integrations.ray.dataset import DatasetCorpus
from wenheng.integrations.ray.scoring import evaluate, tally

__all__ = ["DatasetCorpus", "connection", "evaluate", "tally"]
