"""What a runner gives a job, for a test that calls a command in its own process."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import workflows
from .bare import plain_environment
from .state import REPOSITORY

ACTIONS = Path(__file__).with_name("actions")


@dataclass
class Job:
    workspace: Path
    variables: dict

    @property
    def summary(self):
        return Path(self.variables["GITHUB_STEP_SUMMARY"]).read_text()

    @property
    def output(self):
        return Path(self.variables["GITHUB_OUTPUT"]).read_text()


def run_variables(hub, event, run):
    pull = event.payload.get("pull_request")
    return {
        "CI": "true",
        "GITHUB_ACTIONS": "true",
        "GITHUB_SERVER_URL": hub.url,
        "GITHUB_API_URL": hub.url,
        "GITHUB_GRAPHQL_URL": f"{hub.url}/graphql",
        "GITHUB_REPOSITORY": REPOSITORY,
        "GITHUB_REPOSITORY_ID": "1",
        "GITHUB_REPOSITORY_OWNER": REPOSITORY.split("/")[0],
        "GITHUB_EVENT_NAME": event.name,
        "GITHUB_ACTOR": event.actor,
        "GITHUB_TRIGGERING_ACTOR": run.triggered_by if run else event.actor,
        "GITHUB_SHA": event.sha,
        "GITHUB_REF": event.ref,
        "GITHUB_REF_NAME": event.ref.split("/", 2)[2],
        "GITHUB_HEAD_REF": pull["head"]["ref"] if pull else "",
        "GITHUB_BASE_REF": pull["base"]["ref"] if pull else "",
        "GITHUB_WORKFLOW": run.name if run else "Workflow",
        "GITHUB_RUN_ID": str(run.id if run else next(hub.ids)),
        "GITHUB_RUN_NUMBER": str(run.number if run else 1),
        "GITHUB_RUN_ATTEMPT": str(run.attempt if run else 1),
    }


def admits(hub, name, event):
    """Whether an environment's branch policy lets this run in."""
    environment = hub.environment(name)
    policy = environment.settings.get("deployment_branch_policy") or {}
    branches = [
        f"refs/heads/{each['name']}" for each in environment.branch_policies if each["type"] == "branch"
    ]
    return not policy.get("custom_branch_policies") or workflows.matches(event.ref, branches)


def secrets_for(hub, name, event):
    from_fork = event.pull and event.pull.from_fork
    return hub.environment(name).secrets if name and not from_fork else {}


def prepare(hub, event, run, permissions, environment, ref):
    assert not environment or admits(hub, environment, event), f"{event.ref} may not use {environment}"
    folder = hub.new_folder()
    for name in ("workspace", "temp"):
        (folder / name).mkdir()
    files = {
        "GITHUB_EVENT_PATH": "event.json",
        "GITHUB_STEP_SUMMARY": "summary.md",
        "GITHUB_OUTPUT": "output",
    }
    for name in files.values():
        (folder / name).write_text(json.dumps(event.payload) if name == "event.json" else "")
    paths = files | {"GITHUB_WORKSPACE": "workspace", "RUNNER_TEMP": "temp"}
    variables = run_variables(hub, event, run) | {
        variable: str(folder / name) for variable, name in paths.items()
    }
    checkout = ["sh", ACTIONS / "checkout/checkout.sh", ref, "0"]
    subprocess.run(checkout, cwd=folder / "workspace", env=plain_environment() | variables, check=True)
    variables["GITHUB_TOKEN"] = hub.workflow_token(workflows.granted(permissions, event))
    return Job(folder / "workspace", variables | secrets_for(hub, environment, event) | hub.extra_variables)
