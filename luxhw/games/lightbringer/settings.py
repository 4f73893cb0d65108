"""The config's `[lightbringer]` table."""

from luxhw.fields import Section


class Settings(Section):
    pass
