"""LED drivers, buttons, the Arduino link and facts about this Pi."""
