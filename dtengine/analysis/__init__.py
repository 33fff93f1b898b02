"""Proofs about tables. `space` cuts the inputs into boxes, and `search` finds the holes."""
