"""Colours, pictures and motion, and the output stage that turns a frame into wire bytes."""
