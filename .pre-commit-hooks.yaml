- id: dtengine-check
  name: dtengine check
  description: Prove decision tables complete and free of conflicts.
  entry: dtengine check
  language: python
  # The suffixes that only tables have. Set `files` to take in YAML, XML or sheets.
  files: \.(dt|dmn)$
