"""The settings that a ledger needs on GitHub. Whatever else the owner has set stays as it is."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from functools import partial
from typing import NamedTuple

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from nacl.public import PublicKey, SealedBox

from onrecord.errors import CannotRun
from onrecord.records.fields import Data
from onrecord.remote.github import GitHub
from onrecord.remote.pulls import CONTEXT
from onrecord.workflows.runner import DEPLOY_KEY, MAIN, PUBLISH

NAME = "onrecord"
"""Of the environment that holds the secrets, and of the deploy key."""
_ENVIRONMENT = f"/environments/{NAME}"
_ADMINS = 5
_ON_MAIN: Data = {
    "target": "branch",
    "conditions": {"ref_name": {"include": [f"refs/heads/{MAIN}"], "exclude": []}},
}
# There are two rulesets so that nobody, not even the deploy key, can bypass the first.
_HISTORY: Data = {
    "name": "onrecord: keep the history",
    "bypass_actors": [],
    "rules": [{"type": "deletion"}, {"type": "non_fast_forward"}],
}
_REVIEW: Data = {
    "name": "onrecord: judge each change",
    "bypass_actors": [
        {"actor_type": "DeployKey", "actor_id": None, "bypass_mode": "always"},
        {"actor_type": "RepositoryRole", "actor_id": _ADMINS, "bypass_mode": "always"},
    ],
    "rules": [
        {
            "type": "pull_request",
            "parameters": {
                "required_approving_review_count": 0,
                "require_code_owner_review": True,
                "dismiss_stale_reviews_on_push": True,
                "require_last_push_approval": False,
                "required_review_thread_resolution": False,
            },
        },
        {
            "type": "required_status_checks",
            "parameters": {
                "required_status_checks": [{"context": CONTEXT}],
                "strict_required_status_checks_policy": False,
            },
        },
    ],
}


class Step(NamedTuple):
    description: str
    take: Callable[[], object]


def steps(github: GitHub, secrets: Mapping[str, str]) -> list[Step]:
    """What differs, in the order in which to mend it. Finding out changes nothing."""
    repository = github.get("/", Data)
    if not repository.get("permissions", {}).get("admin"):
        raise CannotRun(f"You are not an admin of {github.name}. Log in as one, with `gh auth login`.")
    if repository["default_branch"] != MAIN:
        raise CannotRun(f"The default branch of {github.name} must be {MAIN}. Push the ledger there first.")
    found = [*_repository(github, repository), *_actions(github), *_environment(github), *_deploy_key(github)]
    found += [Step(f"Store the secret {x}", partial(_put_secret, github, x, secrets[x])) for x in secrets]
    found += _ruleset(github, _HISTORY, "Block force pushes to main, and its deletion")
    found += _ruleset(
        github, _REVIEW, f"Require a pull request, code owners' review and the check `{CONTEXT}`"
    )
    return [*found, *_pages(github)]


def foreign_rules(github: GitHub) -> list[str]:
    """The owner's own rulesets that would keep the workflows from pushing to main."""
    rules = github.every(f"/rules/branches/{MAIN}", Data)
    binding = ("pull_request", "required_status_checks", "update")
    ids = dict.fromkeys(rule["ruleset_id"] for rule in rules if rule["type"] in binding)
    rulesets = (github.get(f"/rulesets/{id}", Data) for id in ids)
    return [
        x["name"] for x in rulesets if all(y["actor_type"] != "DeployKey" for y in x.get("bypass_actors", ()))
    ]


def _repository(github: GitHub, present: Data) -> Iterator[Step]:
    if not present["has_issues"]:
        yield Step("Switch on issues", partial(github.send, "PATCH", "/", {"has_issues": True}))
    if present["allow_rebase_merge"]:
        merging = {"allow_rebase_merge": False}
        if not present["allow_merge_commit"]:
            merging["allow_squash_merge"] = True
        yield Step("Forbid rebase merging", partial(github.send, "PATCH", "/", merging))


def _actions(github: GitHub) -> Iterator[Step]:
    path, name = "/actions/permissions/workflow", "can_approve_pull_request_reviews"
    if not (present := github.get(path, Data))[name]:
        yield Step(
            "Let workflows open pull requests", partial(github.send, "PUT", path, present | {name: True})
        )


def _pages(github: GitHub) -> Iterator[Step]:
    present = github.find("/pages", Data)
    if present is None or present.get("build_type") != "workflow":
        method = "POST" if present is None else "PUT"
        yield Step(
            "Switch on Pages, from Actions",
            partial(github.send, method, "/pages", {"build_type": "workflow"}),
        )
        path = f"/actions/workflows/{PUBLISH}/dispatches"
        yield Step("Publish the site", partial(github.send, "POST", path, {"ref": MAIN}))


def _environment(github: GitHub) -> Iterator[Step]:
    present = github.find(_ENVIRONMENT, Data) or {}
    policy, policies = present.get("deployment_branch_policy"), f"{_ENVIRONMENT}/deployment-branch-policies"
    if not policy:
        limited = {"deployment_branch_policy": {"protected_branches": False, "custom_branch_policies": True}}
        settings = _protections(present) | limited
        yield Step(
            f"Limit the environment {NAME} to named branches",
            partial(github.send, "PUT", _ENVIRONMENT, settings),
        )
    elif not policy["custom_branch_policies"]:
        return  # the owner has limited it to protected branches, and main is one
    elif any(x["name"] == MAIN for page in github.pages(policies, Data) for x in page["branch_policies"]):
        return
    yield Step(f"Let main use the environment {NAME}", partial(github.send, "POST", policies, {"name": MAIN}))


def _protections(environment: Data) -> Data:
    """An update replaces them all, so the owner's are sent again."""
    kept: Data = {}
    for rule in environment.get("protection_rules", ()):
        if rule["type"] == "wait_timer":
            kept["wait_timer"] = rule["wait_timer"]
        elif rule["type"] == "required_reviewers":
            kept["reviewers"] = [{"type": x["type"], "id": x["reviewer"]["id"]} for x in rule["reviewers"]]
            kept["prevent_self_review"] = rule.get("prevent_self_review", False)
    return kept


def _deploy_key(github: GitHub) -> Iterator[Step]:
    keys = [key for key in github.every("/keys", Data) if key["title"] == NAME]
    pages = github.pages(f"{_ENVIRONMENT}/secrets", Data) if github.find(_ENVIRONMENT, Data) else ()
    stored = any(secret["name"] == DEPLOY_KEY for page in pages for secret in page["secrets"])
    if not stored or all(key["read_only"] for key in keys):
        yield Step(f"Make a deploy key, and store it as {DEPLOY_KEY}", partial(_replace_key, github, keys))


def _replace_key(github: GitHub, old: list[Data]) -> None:
    """The public half goes last, so that a run that stops midway is seen to be unfinished."""
    for each in old:
        github.send("DELETE", f"/keys/{each['id']}")
    key = Ed25519PrivateKey.generate()
    secret = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.OpenSSH, serialization.NoEncryption()
    )
    public = key.public_key().public_bytes(serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH)
    _put_secret(github, DEPLOY_KEY, secret.decode())
    github.send("POST", "/keys", {"title": NAME, "key": public.decode(), "read_only": False})


def _put_secret(github: GitHub, name: str, value: str) -> None:
    lock = github.get(f"{_ENVIRONMENT}/secrets/public-key", Data)
    sealed = SealedBox(PublicKey(b64decode(lock["key"]))).encrypt(value.encode())
    body = {"encrypted_value": b64encode(sealed).decode(), "key_id": lock["key_id"]}
    github.send("PUT", f"{_ENVIRONMENT}/secrets/{name}", body)


def _ruleset(github: GitHub, wanted: Data, description: str) -> Iterator[Step]:
    listed = github.every("/rulesets", Data, includes_parents="false")
    if not (id := next((each["id"] for each in listed if each["name"] == wanted["name"]), None)):
        yield Step(
            description,
            partial(github.send, "POST", "/rulesets", {**wanted, **_ON_MAIN, "enforcement": "active"}),
        )
        return
    present = github.get(f"/rulesets/{id}", Data)
    mended = _with(present, wanted)
    if any(present[name] != value for name, value in mended.items()):
        yield Step(description, partial(github.send, "PUT", f"/rulesets/{id}", mended))


def _with(present: Data, wanted: Data) -> Data:
    """A ruleset of ours, with all that it must hold and all that the owner has added."""
    rules = {rule["type"]: rule for rule in wanted["rules"]} | {
        x["type"]: x for x in deepcopy(present["rules"])
    }
    if wanted is _REVIEW:
        rules["pull_request"]["parameters"]["require_code_owner_review"] = True
        checks = rules["required_status_checks"]["parameters"]["required_status_checks"]
        if all(check["context"] != CONTEXT for check in checks):
            checks.append({"context": CONTEXT})
    had = [rule["type"] for rule in present["rules"]]
    actors = present["bypass_actors"]
    has_key = any(actor["actor_type"] == "DeployKey" for actor in actors)
    return {
        "enforcement": "active",
        "rules": [rules[kind] for kind in dict.fromkeys([*had, *rules])],
        "bypass_actors": actors if has_key else [*actors, *wanted["bypass_actors"][:1]],
    }
