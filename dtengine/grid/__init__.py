"""Running a grid table on a grid: start at `automaton`."""
