"""Pattern files."""
