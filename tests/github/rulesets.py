"""What the active rulesets refuse."""

from .bare import ABSENT
from .state import BOT, MAIN, OWNER
from .workflows import matches

ADMIN_ROLE, ACTIONS_APP = 5, 15368


def covering(hub, ref):
    def named(patterns):
        return matches(ref, [{"~ALL": "**", "~DEFAULT_BRANCH": MAIN}.get(each, each) for each in patterns])

    for ruleset in hub.rulesets.values():
        names = ruleset.get("conditions", {}).get("ref_name", {})
        active = ruleset["enforcement"] == "active" and ruleset["target"] == "branch"
        if (
            active
            and ref.startswith("refs/heads/")
            and named(names.get("include", []))
            and not named(names.get("exclude", []))
        ):
            yield ruleset


def _bypasses(actor, ruleset, modes):
    def is_actor(each):
        if actor.deploy_key:
            return each["actor_type"] == "DeployKey"
        return actor.login == OWNER and (each["actor_type"], each.get("actor_id")) == (
            "RepositoryRole",
            ADMIN_ROLE,
        )

    return any(
        is_actor(each) and each.get("bypass_mode", "always") in modes for each in ruleset["bypass_actors"]
    )


def _binding(hub, ref, actor, modes):
    return [
        rule for each in covering(hub, ref) if not _bypasses(actor, each, modes) for rule in each["rules"]
    ]


def _passed(hub, sha, check):
    """Where a status and a job share the name, both must pass. A skipped job passes."""
    name, app = check["context"], check.get("integration_id")
    statuses = [
        each["state"]
        for each in hub.statuses.get(sha, [])
        if each["context"] == name and (app is None or (app, each["creator"]["login"]) == (ACTIONS_APP, BOT))
    ]
    runs = [each for each in hub.runs if each.head_sha == sha and each.event.name in ("pull_request", "push")]
    jobs = [each.jobs[name] for each in runs if name in each.jobs and app in (None, ACTIONS_APP)]
    latest = statuses[-1:] + jobs[-1:]
    return latest and set(latest) <= {"success", "skipped"}


def _unmet_checks(hub, rule, sha):
    for check in rule["parameters"]["required_status_checks"]:
        if not _passed(hub, sha, check):
            yield f'Required status check "{check["context"]}" is expected.'


def against_push(hub, actor, ref, old, new, onward):
    for rule in _binding(hub, ref, actor, ("always", "exempt")):
        kind = rule["type"]
        if new == ABSENT:
            if kind == "deletion":
                yield "Cannot delete this branch"
        elif kind == "non_fast_forward" and old != ABSENT and not onward:
            yield "Cannot force-push to this branch"
        elif kind == "pull_request":
            yield "Changes must be made through a pull request."
        elif kind == "required_status_checks":
            yield from _unmet_checks(hub, rule, new)


def against_merge(hub, actor, pull, bypass):
    """Reviews are taken as given, since whoever merges can approve."""
    base = f"refs/heads/{pull.base}"
    for rule in _binding(hub, base, actor, ("always", "pull_request", "exempt") if bypass else ("exempt",)):
        parameters = rule.get("parameters", {})
        if "squash" not in parameters.get("allowed_merge_methods", ["squash"]):
            yield "Squash merges are not allowed."
        if rule["type"] == "required_status_checks":
            yield from _unmet_checks(hub, rule, pull.head)
            if parameters["strict_required_status_checks_policy"] and not hub.bare.contains(pull.head, base):
                yield "The head branch is not up to date with the base branch."
