"""GitHub's issues: those that hold requests, and those that take a round's ballots."""

import datetime as dt
import re
from dataclasses import replace

from msgspec import Struct

from onrecord.records.fields import Time, Url
from onrecord.records.postings import Posting
from onrecord.remote.fetching import Unreachable
from onrecord.remote.github import GitHub, decoded

MOST_READINGS = 3
_ISSUE = re.compile(r"/([\w.-]+/[\w.-]+)/issues/(\d+)/?$")
# Only GraphQL says whether a body was edited. It gives that with the body, so no edit can come between them.
_FIELDS = """number url body createdAt lastEditedAt author { __typename login }
  timelineItems(first: 1, itemTypes: [REOPENED_EVENT, TRANSFERRED_EVENT]) { nodes { __typename } }"""
_ONE = f"""query($owner: String!, $name: String!, $number: Int!) {{
  repository(owner: $owner, name: $name) {{ issue(number: $number) {{ {_FIELDS} }} }} }}"""
_OPEN = f"""query($owner: String!, $name: String!, $after: String) {{
  repository(owner: $owner, name: $name) {{
    issues(first: 100, after: $after, states: [OPEN], orderBy: {{field: CREATED_AT, direction: ASC}}) {{
      pageInfo {{ hasNextPage endCursor }} nodes {{ {_FIELDS} }} }} }} }}"""


class User(Struct):
    login: str
    type: str = "User"
    id: int = 0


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


class _Author(Struct, rename={"kind": "__typename"}):
    kind: str
    login: str


class _Timeline(Struct):
    nodes: list[object]


class Issue(Struct, rename="camel"):
    number: int
    url: str
    body: str
    created_at: Time
    last_edited_at: Time | None
    author: _Author | None
    timeline_items: _Timeline

    @property
    def login(self) -> str | None:
        """None for an account that has been deleted."""
        if self.author and self.author.kind == "Bot":
            return f"{self.author.login}[bot]"
        return self.author.login if self.author else None

    @property
    def was_away(self) -> bool:
        """Whether it has been closed, or in another repository, since it was opened."""
        return bool(self.timeline_items.nodes)


class _PageInfo(Struct, rename="camel"):
    has_next_page: bool
    end_cursor: str | None


class _Page(Struct, rename="camel"):
    page_info: _PageInfo
    nodes: list[Issue]


class _Listing(Struct):
    issues: _Page


class _Single(Struct):
    issue: Issue | None


class _Brief(Struct):
    html_url: Url
    comments: int


class _Opened(Struct):
    number: int
    created_at: Time
    body: str | None = None


def issue(github: GitHub, number: int) -> Issue | None:
    return github.query(_ONE, dict[str, _Single], number=number)["repository"].issue


def open_issues(github: GitHub) -> list[Issue]:
    """Oldest first."""
    issues, after = [], None
    while True:
        page = github.query(_OPEN, dict[str, _Listing], after=after)["repository"].issues
        issues += page.nodes
        if not page.page_info.has_next_page:
            return sorted(issues, key=lambda each: (each.created_at, each.number))
        after = page.page_info.end_cursor


def opened_by(github: GitHub, login: str, since: dt.datetime) -> dict[int, dt.datetime]:
    """When each of an account's recent issues was opened, by its number."""
    listed = github.every("/issues", _Opened, creator=login, state="all", since=f"{since:%Y-%m-%dT%H:%M:%SZ}")
    return {each.number: each.created_at for each in listed}


def create(github: GitHub, title: str, body: str) -> str:
    """Returns its address."""
    return decoded(
        github.send("POST", "/issues", {"title": title, "body": body}), _Brief, "The issue"
    ).html_url


def comments(github: GitHub, number: int) -> list[Comment]:
    return github.every(f"/issues/{number}/comments", Comment)


def comment(github: GitHub, number: int, body: str) -> None:
    github.send("POST", f"/issues/{number}/comments", {"body": body})


def close(github: GitHub, number: int, done: bool) -> None:
    reason = "completed" if done else "not_planned"
    github.send("PATCH", f"/issues/{number}", {"state": "closed", "state_reason": reason})


def is_issue(url: str) -> bool:
    return bool(_ISSUE.search(url))


def postings_in(origin: str, content: bytes) -> list[Posting]:
    """A list of comments, or a list of pages as `gh api --paginate --slurp` prints them."""
    postings = []
    for page in decoded(content, list[list[Comment] | Comment], origin):
        postings += [each.posting() for each in (page if isinstance(page, list) else [page])]
    return postings


def postings(github: GitHub, issue_url: str) -> list[Posting]:
    """GitHub counts comments that it hides, so a short list is whole if a second reading gives the same.

    A list is also short when a deletion shifts the pages while they are read, and then the next one differs.
    """
    repository, number = _ISSUE.findall(issue_url)[0]
    github = replace(github, repository=repository)
    counted, earlier = github.get(f"/issues/{number}", _Brief).comments, None
    for _ in range(MOST_READINGS):
        listed = {each.id: each for each in comments(github, number)}
        if len(listed) >= counted or listed == earlier:
            return [each.posting() for each in listed.values()]
        earlier = listed
    raise Unreachable("The comments kept changing while they were read, so nothing was settled. Try again.")
