"""Our own XML format, which `table.xsd` defines."""
