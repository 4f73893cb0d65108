"""Which notes a backup holds, by the key up to its first dot. A test sees that each is listed."""

BACKED_UP = {
    "board",
    "ending",
    "learnt",
    "limits",
    "mode",
    "names",
    "play",
    "preferences",
    "seating",
    "set aside",
}
# Secrets, and facts about this one board. A restore leaves them as they are.
STAYS = {
    "config",
    "devices",
    "locked",
    "played",
    "resumes",
    "setup",
    "supply dipped in boot",
    "wifi",
    "wrong_pins",
}


def is_backed_up(key: str) -> bool:
    return key.partition(".")[0] in BACKED_UP
