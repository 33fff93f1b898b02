"""What a table is (`table`), and what it means (`interpreter`)."""
