"""System packages that tests need: a skip on a laptop, a failure in CI."""

import os
import shutil

import pytest


def missing(package):
    message = f"needs the Debian package {package}"
    if os.environ.get("CI") == "true":
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


def program(name, package=None):
    """The program's path."""
    return shutil.which(name) or missing(package or name)
