"""A small shop. Its rules are stated in `../rules`, and written again here as code."""
