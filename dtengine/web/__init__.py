"""The workbench: a page in `static/`, and the engine behind it.

The server keeps nothing. The page sends a table's text, a grid or a saved game with each question,
`guard` turns away all other senders, and `app` hands the question to `tables`, `grids` or `games`.
These routes are private to the page, and may change in any release.
"""
