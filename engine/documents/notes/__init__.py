"""Release notes: the net changes of a range, one line each, with every commit accounted for."""
