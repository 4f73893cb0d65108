"""The serial link to the arena's Arduino, its stand-in, and flashing."""
