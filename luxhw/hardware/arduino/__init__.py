"""The serial link to the arena's Arduino, and flashing."""
