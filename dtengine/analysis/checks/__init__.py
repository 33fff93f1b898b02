"""One module a finding. docs/findings.md has an example of each."""
