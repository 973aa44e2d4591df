"""Holds an edgelock lock from Python, through the HTTP API."""

import json
import os
import sys
import time
import uuid
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import Request, urlopen


class Refused(Exception):
    """The API said no. `code` is "busy", "gone" or another of its error codes."""

    def __init__(self, problem):
        super().__init__(problem["detail"])
        self.code = problem["code"]


def call(route, **body):
    headers = {
        "Authorization": f"Bearer {os.environ['API_KEY']}",
        "Content-Type": "application/json",
        # The same for each try, so a retry gets the lease whose answer was lost.
        "Idempotency-Key": str(uuid.uuid4()),
        "User-Agent": "nightly-import",
    }
    request = Request(f"{os.environ['LOCKS_URL']}/v1/{route}", json.dumps(body).encode(), headers)
    for tries_left in (2, 1, 0):
        try:
            with urlopen(request, timeout=40) as response:
                return json.load(response)
        except OSError as error:
            if isinstance(error, HTTPError) and error.code < 500:
                is_ours = error.headers.get_content_type() == "application/problem+json"
                raise Refused(json.load(error)) if is_ours else error
            if not tries_left:
                raise
            time.sleep(0.5)


@contextmanager
def lock(name, **options):
    lease = call("locks/acquire", name=name, **options)["lease"]
    try:
        yield lease
    finally:
        call("locks/release", lease=lease)


if __name__ == "__main__":
    try:
        with lock("import", ttl="1min", wait=0) as lease:
            for line in sys.stdin:
                call("locks/checkpoint", lease=lease)  # Extends the lease, or raises if it is over.
                print("Imported", line.strip(), flush=True)
    except Refused as refusal:
        sys.exit(f"{refusal.code}: {refusal}")
