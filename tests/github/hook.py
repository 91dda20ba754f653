"""Run by git on each push, over HTTP or SSH: tells the stand-in, and obeys its answer."""

import json
import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit


def update(line):
    old, new, ref = line.split()
    # Until the push is accepted, only a hook can see its commits.
    onward = subprocess.run(["git", "merge-base", "--is-ancestor", old, new], capture_output=True)
    return {"ref": ref, "old": old, "new": new, "onward": onward.returncode == 0}


if __name__ == "__main__":
    url = urlsplit(sys.argv[1])
    body = json.dumps({"pusher": os.environ.get("REMOTE_USER"), "updates": [*map(update, sys.stdin)]})
    # Importing an HTTP client would double the time that a push takes.
    with socket.create_connection((url.hostname, url.port)) as connection:
        connection.sendall(f"POST {url.path} HTTP/1.0\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        refusal = connection.makefile().read().partition("\n\n")[2]
    sys.exit(refusal or 0)
