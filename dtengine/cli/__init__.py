"""The command line: parse arguments, call, print. One module a command."""
