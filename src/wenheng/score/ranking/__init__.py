"""Ranking metrics, equal to trec_eval's: runs and qrels in, one row a judged query out."""
