"""Lighthouse, a memory race published by Marbushka."""
