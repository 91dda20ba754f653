"""A job on GitHub Actions: its checkout of main, and the credentials with which it fetches and pushes."""

import datetime as dt
import os
import shlex
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from msgspec import Struct

from onrecord.errors import CannotRun
from onrecord.records.git import Repository
from onrecord.records.ledger import Ledger
from onrecord.records.submission import Now
from onrecord.records.working import WorkingFolder
from onrecord.remote.fetching import Unreachable
from onrecord.remote.github import BOT, GitHub

T = TypeVar("T")
MAIN = "main"
DEPLOY_KEY, OWNERS_TOKEN = "ONRECORD_DEPLOY_KEY", "ONRECORD_TOKEN"
PUBLISH = "publish.yml"
MOST_PUSHES = 4
_BOT_ID = 41898282
Environment = dict[str, str]


class PushRefused(Unreachable):
    pass


class _Meta(Struct):
    ssh_keys: list[str]


class _Remote(Struct):
    ssh_url: str


class _Pages(Struct):
    html_url: str | None = None


def identity(role: str, login: str, account: int) -> Environment:
    """An address with the account's number credits that account, whoever may come to hold its login."""
    return {f"GIT_{role}_NAME": login, f"GIT_{role}_EMAIL": f"{account}+{login}@users.noreply.github.com"}


@dataclass(frozen=True)
class Runner:
    root: Path
    github: GitHub
    clock: Callable[[], Now]
    notify: Callable[[str], object]

    @cached_property
    def git(self) -> Repository:
        return Repository(self.root)

    def ledger(self) -> Ledger:
        return Ledger(WorkingFolder(self.root), self.clock()).require_known_format()

    def now(self) -> dt.datetime:
        return self.ledger().now

    @property
    def home(self) -> str:
        """The repository's page."""
        return f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{self.github.name}"

    @property
    def log(self) -> str:
        """The page of this run."""
        return f"{self.home}/actions/runs/{os.environ.get('GITHUB_RUN_ID', '')}"

    @cached_property
    def site(self) -> str | None:
        if url := self.ledger().settings.url:
            return url
        pages = self.github.find("/pages", _Pages)
        return pages.html_url if pages else None

    # git

    def _authorised(self, token: str | None) -> Environment:
        """In the environment, so that the token is in no command line and no file."""
        basic = b64encode(f"x-access-token:{token}".encode()).decode()
        header = {
            "GIT_CONFIG_KEY_0": "http.extraheader",
            "GIT_CONFIG_VALUE_0": f"Authorization: Basic {basic}",
        }
        return {"GIT_TERMINAL_PROMPT": "0", "GIT_CONFIG_COUNT": "1" if token else "0", **header}

    def fetch(self, *names: str) -> None:
        try:
            self.git.run(
                "fetch", "--quiet", "--no-tags", "origin", *names, **self._authorised(self.github.token)
            )
        except CannotRun as error:
            raise Unreachable(str(error)) from None

    def obtain(self, commit: str) -> str:
        if not self.git.find(commit):
            self.fetch(commit)
        return commit

    def catch_up(self) -> None:
        """Makes the checkout what main is now, and nothing else."""
        self.fetch(f"+refs/heads/{MAIN}:refs/remotes/origin/{MAIN}")
        self.move_to(f"refs/remotes/origin/{MAIN}")

    def move_to(self, commit: str) -> None:
        self.git.run("checkout", "--quiet", "--force", "-B", MAIN, commit)
        self.git.run("clean", "--quiet", "--force", "-d")

    def commit(self, message: str, author: Environment | None = None) -> None:
        """Commits whatever the checkout holds, if anything."""
        self.git.run("add", "--all")
        if self.git.run("status", "--porcelain"):
            names = identity("COMMITTER", BOT, _BOT_ID) | (author or identity("AUTHOR", BOT, _BOT_ID))
            self.git.run("commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message", message, **names)

    def land(self, work: Callable[[], T]) -> T:
        """Pushes what `work` commits to main. If main moves meanwhile, the work is done again."""
        for tries_left in reversed(range(MOST_PUSHES)):
            self.catch_up()
            start = self.git.commit("HEAD")
            result = work()
            try:
                if self.git.commit("HEAD") != start:
                    self.push(MAIN)
                break
            except PushRefused:
                self.move_to(start)  # what main does not hold must not reach the site
                if not tries_left:
                    raise
        return result

    def push(self, branch: str, commit: str = "HEAD") -> None:
        """With each credential in turn. Only a branch of the workflow's own is ever forced."""
        refspec, causes = f"{'' if branch == MAIN else '+'}{commit}:refs/heads/{branch}", []
        with self._credentials() as credentials:
            for name, (remote, environment) in credentials.items():
                try:
                    self.git.run("push", "--quiet", remote, refspec, **environment)
                except CannotRun as error:
                    causes.append(f"With {name}: {error}")
                    continue
                if name == "GITHUB_TOKEN" and branch == MAIN:
                    self._start_publishing()
                return
        advice = "Run `onrecord github setup`, and let its deploy key bypass any rule of your own on main."
        raise PushRefused("\n".join([f"The push to {branch} was refused. {advice}", *causes]))

    def _start_publishing(self) -> None:
        """A push with the workflow's own token starts nothing. If this fails too, the schedule catches up."""
        if not os.environ.get("GITHUB_WORKFLOW_REF", "").partition("@")[0].endswith(f"/{PUBLISH}"):
            with suppress(Unreachable):
                self.dispatch(PUBLISH)

    def dispatch(self, workflow: str) -> None:
        self.github.send("POST", f"/actions/workflows/{workflow}/dispatches", {"ref": MAIN})

    @contextmanager
    def _credentials(self) -> Iterator[dict[str, tuple[str, Environment]]]:
        """Each by its name, with the remote that takes it."""
        found = {}
        with TemporaryDirectory() as folder:
            if key := os.environ.get(DEPLOY_KEY):
                found[DEPLOY_KEY] = self._ssh_url, self._over_ssh(Path(folder), key)
            if token := os.environ.get(OWNERS_TOKEN):
                found[OWNERS_TOKEN] = "origin", self._authorised(token)
            yield found | {"GITHUB_TOKEN": ("origin", self._authorised(self.github.token))}

    @cached_property
    def _ssh_url(self) -> str:
        return self.github.get("/", _Remote).ssh_url

    @cached_property
    def _host_keys(self) -> list[str]:
        return self.github.get("meta", _Meta).ssh_keys

    def _over_ssh(self, folder: Path, key: str) -> Environment:
        (folder / "key").touch(mode=0o600)
        (folder / "key").write_text(f"{key.strip()}\n", encoding="utf-8")
        (folder / "hosts").write_text("".join(f"* {each}\n" for each in self._host_keys), encoding="utf-8")
        options = ("IdentitiesOnly=yes", "BatchMode=yes", f"UserKnownHostsFile={folder / 'hosts'}")
        command = ["ssh", "-F", "none", "-i", str(folder / "key"), *(f"-o{each}" for each in options)]
        return {"GIT_SSH_COMMAND": shlex.join(command)}
