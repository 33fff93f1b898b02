"""Our own YAML format."""
