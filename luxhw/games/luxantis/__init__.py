"""Luxantis, a cooperative memory game by Kai Haferkamp, published by HABA."""
