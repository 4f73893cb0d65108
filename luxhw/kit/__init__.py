"""The printable components."""
