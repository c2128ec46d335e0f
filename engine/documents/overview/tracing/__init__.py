"""Finds the flows: where users come in, and the calls that lead from there to the work."""
