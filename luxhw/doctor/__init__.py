"""Checks of this machine and its wiring, each finding with its cure."""
