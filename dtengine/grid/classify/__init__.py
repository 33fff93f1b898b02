"""What becomes of a pattern in the long run."""
