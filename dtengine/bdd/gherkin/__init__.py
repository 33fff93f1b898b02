"""Feature files: `reader` parses one, `lint` checks it, and `scenarios` lists what runs.
`writer` makes one from a table.

Each is slow to import, so they are imported by name.
"""
