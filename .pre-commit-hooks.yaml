- id: dtengine-check
  name: dtengine check
  description: Prove decision tables complete and free of conflicts.
  entry: dtengine check
  language: python
  # The suffixes that only tables have. Set `files` to take in YAML, XML or sheets.
  files: \.(dt|dmn)$
  require_serial: true  # in one run, a fault in a table that feeds others is reported once
