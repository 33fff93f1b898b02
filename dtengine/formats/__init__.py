"""One module a file format. Each reads into a `Draft`, and `build` makes that a `Table`."""
