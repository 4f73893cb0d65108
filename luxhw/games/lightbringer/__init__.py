"""Light Bringer, a territory game for an Arduino board."""
