"""The config's `[luxantis]` table."""

from luxhw.fields import Section


class Settings(Section):
    pass
