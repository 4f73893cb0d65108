"""The config's `[lighthouse]` table."""

from luxhw.fields import Section


class Settings(Section):
    pass
