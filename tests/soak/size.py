"""`make soak` runs the whole campaign; `make test` a short slice of it."""

import os

FULL = os.environ.get("LUXHW_SOAK") == "full"
