"""A round's issue, through GitHub's REST API."""

import re
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from onrecord.errors import CannotRun
from onrecord.proofs.ballots import Posting
from onrecord.records.fields import Time, Url
from onrecord.remote.calling import bearer, call
from onrecord.remote.fetching import Unreachable

T = TypeVar("T")
API = "https://api.github.com"
MOST_PAGES = 2_000
_ISSUE = re.compile(r"/([\w.-]+/[\w.-]+/issues/\d+)/?$")


class User(Struct):
    login: str
    type: str = "User"


class Comment(Struct):
    id: int
    user: User | None
    created_at: Time
    updated_at: Time
    body: str | None = None

    def posting(self) -> Posting:
        # A deleted account has no user, and no ballot is bound to an empty login.
        user = self.user or User("")
        return Posting(user.login, self.created_at, self.updated_at, self.body or "", user.type == "Bot")


class Issue(Struct):
    html_url: Url
    comments: int


def _decoded(content: bytes, shape: type[T], origin: str) -> T:
    try:
        return msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"), type=shape)
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise CannotRun(f"{origin} is not what GitHub's API gives: {error}. Nothing was written.") from None


def is_issue(url: str) -> bool:
    return bool(_ISSUE.search(url))


def postings_in(origin: str, content: bytes) -> list[Posting]:
    """A list of comments, or a list of pages as `gh api --paginate --slurp` prints them."""
    pages = _decoded(content, list[list[Comment] | Comment], origin)
    return [each.posting() for page in pages for each in (page if isinstance(page, list) else [page])]


@dataclass(frozen=True)
class GitHub:
    api: str
    token: str | None
    repository: str | None
    """OWNER/NAME, or an address that ends so."""

    def _call(self, method: str, url: str, **options: Any) -> Any:
        headers = {"Accept": "application/vnd.github+json", **bearer(self.token)}
        try:
            return call(method, url, headers=headers, repeatable=method == "GET", **options)
        except Unreachable as error:
            raise Unreachable(
                f"{url}: {error}. Nothing was written. Check GITHUB_TOKEN, and try again."
            ) from None

    def open_issue(self, title: str, body: str) -> str:
        if not (repository := self.repository):
            raise CannotRun("An issue needs `repository` in data/ledger.yaml. Nothing was written.")
        url = f"{self.api}/repos/{'/'.join(repository.rstrip('/').split('/')[-2:])}/issues"
        return _decoded(
            self._call("POST", url, json={"title": title, "body": body}).content, Issue, url
        ).html_url

    def postings(self, issue_url: str) -> list[Posting]:
        if not (found := _ISSUE.search(issue_url)):
            raise CannotRun(f"{issue_url} is not a GitHub issue.")
        issue = f"{self.api}/repos/{found[1]}"
        expected = _decoded(self._call("GET", issue).content, Issue, issue).comments
        comments: dict[int, Comment] = {}
        url = f"{issue}/comments?per_page=100"
        for _ in range(MOST_PAGES):
            response = self._call("GET", url)
            comments |= {each.id: each for each in _decoded(response.content, list[Comment], url)}
            url = response.links.get("next", {}).get("url", "")
            if not url.startswith(f"{self.api}/"):  # the token goes nowhere else
                break
        if url or len(comments) < expected:
            raise Unreachable(
                f"Read {len(comments)} of {expected} comments, so nothing was settled. Try again."
            )
        return [comment.posting() for comment in comments.values()]
