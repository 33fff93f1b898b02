"""CSV, xlsx and Markdown: each becomes a `Sheet`, and one reader makes drafts of those."""
