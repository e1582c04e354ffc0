"""Scoring: text to ids, ids to a row of counts a segment, summed rows to a score."""
