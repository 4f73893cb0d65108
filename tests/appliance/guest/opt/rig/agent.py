"""Runs in the guest: takes a request on the second serial port, and answers it."""

import json
import subprocess
import tty
from pathlib import Path
from urllib.request import urlopen


def answer(request):
    if "get" in request:
        try:
            with urlopen(f"http://127.0.0.1:8080{request['get']}", timeout=60) as response:
                return json.load(response)
        except OSError:
            return None
    done = subprocess.run(
        ["bash", "-ec", request["sh"]], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return done.returncode, done.stdout


port = Path("/dev/ttyS1")
with port.open("rb") as requests, port.open("w") as answers:
    tty.setraw(requests)
    print(json.dumps("hello"), file=answers, flush=True)
    for line in requests:
        print(json.dumps(answer(json.loads(line))), file=answers, flush=True)
