"""Keeps OpenSSL out of memory. It would be a tenth of the daemon, which has no use for it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec


@contextmanager
def without_openssl() -> Iterator[None]:
    """What is imported within does as on a Python built without it. Later imports may have it."""
    # Some builds have no hashes of their own to fall back on.
    names = ("ssl", "_hashlib") if find_spec("_sha1") else ("ssl",)
    hidden = [name for name in names if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
