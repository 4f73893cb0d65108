"""The one-page guide to each game, with the config's own numbers in it."""
