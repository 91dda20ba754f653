"""Git over HTTP, and the answers to the hooks that every push runs."""

import subprocess

from . import rulesets
from .bare import plain_environment
from .state import OWNER, Actor, Refused

DEPLOY_KEY = "deploy-key"


def serve_git(hub, request, path, query, headers, content, token):
    if "git-receive-pack" in path + query:
        if request.actor is None:
            request.reply_headers["WWW-Authenticate"] = 'Basic realm="GitHub"'
            raise Refused(401, "No anonymous write access.")
        if not request.actor.may("contents", "write"):
            return 403, f"Permission to example/ledger.git denied to {request.actor.login}.".encode()
    variables = {
        "GIT_PROJECT_ROOT": str(hub.bare.path),
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_PROTOCOL": headers.get("Git-Protocol", ""),
        "HTTP_CONTENT_ENCODING": headers.get("Content-Encoding", ""),
        "CONTENT_TYPE": headers.get("Content-Type", ""),
        "CONTENT_LENGTH": str(len(content)),
        "REQUEST_METHOD": request.method,
        "PATH_INFO": path,
        "QUERY_STRING": query,
        "REMOTE_USER": token or "",
    }
    done = subprocess.run(
        ["git", "http-backend"], input=content, env=plain_environment() | variables, capture_output=True
    )
    head, _, body = done.stdout.partition(b"\r\n\r\n")
    request.reply_headers |= dict(line.split(": ", 1) for line in head.decode().splitlines())
    return int(request.reply_headers.pop("Status", "200")[:3]), body


def answer_hook(hub, name, pusher, updates):
    """A refusal, or nothing. A deploy key acts in the name of whoever added it."""
    actor = Actor(OWNER, deploy_key=True) if pusher == DEPLOY_KEY else hub.tokens[pusher]
    if name == "post-receive":
        for each in updates:
            hub.moved(each["ref"], each["old"], each["new"], actor.login)
        return ""
    with hub.lock:
        race = hub.races.pop(0) if hub.races else None
    if race:  # outside the lock, since it may push too
        race()
    with hub.lock:
        if hub.failing_pushes:
            hub.failing_pushes -= 1
            return "Internal Server Error"
        for each in updates:
            if reasons := list(rulesets.against_push(hub, actor, **each)):
                return "\n- ".join(
                    [f"error: GH013: Repository rule violations found for {each['ref']}.", *reasons]
                )
    return ""
