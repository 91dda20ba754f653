"""REST: issues, pull requests, statuses and workflow runs."""

from datetime import datetime
from pathlib import PurePosixPath

from . import views
from .routing import REPO, counted, found, paged, route
from .state import BOT, REPOSITORY, Pull, Refused, invalid

ISSUE, PULL = REPO + "/issues/{issue_number}", REPO + "/pulls/{pull_number}"
WORKFLOW = REPO + "/actions/workflows/{workflow_id}"
LISTING = ("state", "sort", "direction")


def _item(hub, request, number, level="read"):
    """Under /issues too, a pull request needs the permission for pull requests. An author needs none."""
    item = found(hub.issues.get(int(number)))
    is_author = request.actor and request.actor.login == item.author != BOT
    if not is_author:
        request.require("pull-requests" if isinstance(item, Pull) else "issues", level)
    return item


def _require_account(request, scope):
    """Any person may do it, but a workflow needs the permission."""
    if request.actor is None or request.actor.login == BOT:
        request.require(scope, "write")


def _modelled(request, *names):
    assert request.body.keys() <= set(names), f"the stand-in models only the fields {names}"
    return request.body


def _since(request, items):
    since = datetime.fromisoformat(request.query.get("since", "1970-01-01T00:00:00Z"))
    return [each for each in items if datetime.fromisoformat(each.updated_at) >= since]


def _listed(request, items):
    state, time = request.query.get("state", "open"), f"{request.query.get('sort', 'created')}_at"
    return sorted(
        (each for each in items if state in ("all", each.state)),
        key=lambda each: (getattr(each, time), each.number),
        reverse=request.query.get("direction", "desc") == "desc",
    )


def _update(hub, request, item):
    by, fields = request.actor.login, request.body
    hub.edit(item, by, fields.get("title"), fields.get("body"))
    if (item.state, fields.get("state")) == ("open", "closed"):
        hub.close(item, by, fields.get("state_reason") or "completed")
    elif (item.state, fields.get("state")) == ("closed", "open"):
        hub.reopen(item, by)


@route("GET", REPO + "/issues", "issues", (*LISTING, "creator", "since"))
def list_issues(hub, request):
    creator = request.query.get("creator", "").lower()
    items = [
        each for each in hub.issues.values() if creator in ("", views.user(hub, each.author)["login"].lower())
    ]
    return [views.issue(hub, each) for each in paged(hub, request, _listed(request, _since(request, items)))]


@route("POST", REPO + "/issues")
def create_issue(hub, request):
    _require_account(request, "issues")
    fields = _modelled(request, "title", "body", "labels")
    labels = fields.get("labels", []) if request.actor.may("issues", "write") else []
    hub.labels.update(labels)
    return 201, views.issue(
        hub, hub.open_issue(request.actor.login, fields["title"], fields.get("body"), labels)
    )


@route("GET", ISSUE)
def get_issue(hub, request, number):
    return views.issue(hub, _item(hub, request, number))


@route("PATCH", ISSUE)
def update_issue(hub, request, number):
    item = _item(hub, request, number, "write")
    _modelled(request, "title", "body", "state", "state_reason")
    _update(hub, request, item)
    return views.issue(hub, item)


@route("GET", ISSUE + "/comments", filters=["since"])
def list_comments(hub, request, number):
    item = _item(hub, request, number)
    return [views.comment(hub, item, each) for each in paged(hub, request, _since(request, item.comments))]


@route("POST", ISSUE + "/comments")
def create_comment(hub, request, number):
    item = found(hub.issues.get(int(number)))
    _require_account(request, "pull-requests" if isinstance(item, Pull) else "issues")
    return 201, views.comment(hub, item, hub.comment(item, request.actor.login, request.body["body"]))


@route("GET", ISSUE + "/events")
def list_events(hub, request, number):
    return [views.happening(hub, each) for each in paged(hub, request, _item(hub, request, number).timeline)]


@route("GET", REPO + "/pulls", "pull-requests", (*LISTING, "head", "base"))
def list_pulls(hub, request):
    head, base = request.query.get("head", ""), request.query.get("base")
    pulls = [each for each in hub.pulls if base in (None, each.base)]
    if ":" in head:  # GitHub ignores a head that lacks its account
        pulls = [each for each in pulls if head == f"{each.repository.split('/')[0]}:{each.branch}"]
    return [views.pull(hub, each) for each in paged(hub, request, _listed(request, pulls))]


@route("POST", REPO + "/pulls")
def create_pull(hub, request):
    _require_account(request, "pull-requests")
    if request.actor.login == BOT and not hub.workflow_permissions["can_approve_pull_request_reviews"]:
        raise Refused(403, "GitHub Actions is not permitted to create or approve pull requests.")
    fields = dict(_modelled(request, "title", "body", "head", "base", "draft"))
    if not fields.get("title"):
        raise invalid("title is missing")
    branch = fields.pop("head").removeprefix("example:")
    pull = hub.propose(
        request.actor.login, REPOSITORY, branch, hub.bare.sha(f"refs/heads/{branch}"), **fields
    )
    return 201, views.pull(hub, pull)


def _pull(hub, request, number, level):
    item = _item(hub, request, number, level)
    return found(item if isinstance(item, Pull) else None)


@route("GET", PULL)
def get_pull(hub, request, number):
    return views.pull(hub, _pull(hub, request, number, "read"))


@route("PATCH", PULL)
def update_pull(hub, request, number):
    pull = _pull(hub, request, number, "write")
    if (base := _modelled(request, "title", "body", "state", "base").get("base", pull.base)) != pull.base:
        hub.change_base(pull, base, request.actor.login)
    _update(hub, request, pull)
    return views.pull(hub, pull)


@route("GET", REPO + "/commits/{ref}/statuses", "statuses")
def list_statuses(hub, request, ref):
    return paged(hub, request, hub.statuses.get(found(hub.bare.sha(ref)), [])[::-1])


@route("POST", REPO + "/statuses/{sha}", "statuses")
def create_status(hub, request, sha):
    if hub.bare.sha(sha) != sha:
        raise Refused(422, f"No commit found for SHA: {sha}")
    if len(request.body.get("description") or "") > 140:
        raise invalid("description is too long (maximum is 140 characters)")
    made = {
        "id": next(hub.ids),
        "creator": views.user(hub, request.actor.login),
        "created_at": hub.now,
        "updated_at": hub.now,
    }
    hub.statuses.setdefault(sha, []).append({"context": "default"} | request.body | made)
    return 201, hub.statuses[sha][-1]


@route("GET", REPO + "/actions/runs", "actions", ("event", "branch", "head_sha", "actor", "status"))
def list_runs(hub, request):
    def wanted(run):
        has = {
            "event": run.event.name,
            "branch": run.head_branch,
            "head_sha": run.head_sha,
            "actor": run.event.actor,
        }
        in_state = request.query.get("status") in (None, run.status, run.conclusion)
        return in_state and all(request.query.get(name, value) == value for name, value in has.items())

    runs = sorted(filter(wanted, hub.runs), key=lambda run: (run.created_at, run.id), reverse=True)
    return {
        "total_count": len(runs),
        "workflow_runs": [views.run(hub, each) for each in paged(hub, request, runs)],
    }


@route("GET", REPO + "/actions/workflows", "actions")
def list_workflows(hub, request):
    shown = [views.workflow(hub, path, each.get("name", path)) for path, each in hub.workflows().items()]
    return counted(hub, request, "workflows", shown)


def _workflow_path(hub, id):
    named = (path for path in hub.workflows() if id in (PurePosixPath(path).name, str(hub.workflow_id(path))))
    return found(next(named, None))


@route("PUT", WORKFLOW + "/enable", "actions")
def enable_workflow(hub, request, id):
    hub.workflow_states[_workflow_path(hub, id)] = "active"
    return 204, None


@route("POST", WORKFLOW + "/dispatches", "actions")
def dispatch_workflow(hub, request, id):
    fields = _modelled(request, "ref", "inputs")
    hub.dispatch(
        PurePosixPath(_workflow_path(hub, id)).name, fields.get("inputs"), fields["ref"], request.actor.login
    )
    return 204, None
