"""Backups: one file with a family's config, maps, games and notes."""

# In the state folder, while a restore is under way. The daemon looks for it as it starts.
STAGING = "restoring"
