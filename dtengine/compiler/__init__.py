"""Tables as fast functions, and as source for other tools."""
