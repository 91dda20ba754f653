"""One repository, through GitHub's APIs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from onrecord.errors import CannotRun
from onrecord.records.fields import Data
from onrecord.remote.calling import BadStatus, bearer, call
from onrecord.remote.fetching import Unreachable

T = TypeVar("T")
API = "https://api.github.com"
BOT = "github-actions[bot]"
"""Who a workflow's own token acts as."""
MOST_PAGES = 2_000


class Refusal(Unreachable):
    """GitHub answered, and said no."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class _Answer(Struct, Generic[T]):
    data: T | None = None
    errors: list[Data] = []


def decoded(content: bytes, shape: type[T], origin: str) -> T:
    try:
        return msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"), type=shape)
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise Unreachable(f"{origin} is not what GitHub's API gives: {error}.") from None


@dataclass(frozen=True)
class GitHub:
    """A path that starts with `/` lies below the repository's address. Any other lies below the API's."""

    api: str
    token: str | None
    repository: str | None
    """OWNER/NAME."""
    graphql: str | None = None

    @property
    def name(self) -> str:
        if not self.repository:
            raise CannotRun("The repository on GitHub is not known. Set `repository` in data/ledger.yaml.")
        return self.repository

    def _url(self, path: str) -> str:
        return f"{self.api}/repos/{self.name}{path}".rstrip("/") if path[0] == "/" else f"{self.api}/{path}"

    def _call(self, method: str, url: str, repeatable: bool, **options: Any) -> Any:
        headers = {"Accept": "application/vnd.github+json", **bearer(self.token)}
        try:
            return call(method, url, headers=headers, repeatable=repeatable, **options)
        except BadStatus as error:
            advice = "Check what the token may do, and try again."
            raise Refusal(f"{method} {url}: {error}. {advice}", error.status) from None
        except Unreachable as error:
            raise Unreachable(f"{method} {url}: {error}. Try again.") from None

    def get(self, path: str, shape: type[T], **query: object) -> T:
        return decoded(self._call("GET", self._url(path), True, params=query).content, shape, path)

    def find(self, path: str, shape: type[T]) -> T | None:
        """None where there is no such thing."""
        try:
            return self.get(path, shape)
        except Refusal as error:
            if error.status != 404:
                raise
            return None

    def pages(self, path: str, shape: type[T], **query: object) -> Iterator[T]:
        url, parameters = self._url(path), {**query, "per_page": 100}
        for _ in range(MOST_PAGES):
            response = self._call("GET", url, True, params=parameters)
            yield decoded(response.content, shape, path)
            url, parameters = response.links.get("next", {}).get("url", ""), {}
            if not url:
                return
            if not url.startswith(f"{self.api}/"):  # the token goes nowhere else
                break
        raise Unreachable(f"{self._url(path)} could not be read to its end.")

    def every(self, path: str, shape: type[T], **query: object) -> list[T]:
        listed: Any = list[shape]  # type: ignore[valid-type]
        return [each for page in self.pages(path, listed, **query) for each in page]

    def send(self, method: str, path: str, body: Data | None = None) -> bytes:
        """A POST makes something, so it is never sent twice."""
        return bytes(self._call(method, self._url(path), method != "POST", json=body).content)

    def query(self, text: str, shape: type[T], **variables: object) -> T:
        """The query takes the repository as $owner and $name."""
        owner, name = self.name.split("/")
        body = {"query": text, "variables": {"owner": owner, "name": name, **variables}}
        url = self.graphql or f"{self.api}/graphql"
        wrapped: Any = _Answer[shape]  # type: ignore[valid-type]
        answer: _Answer[T] = decoded(self._call("POST", url, True, json=body).content, wrapped, url)
        if answer.data is None or any(each.get("type") != "NOT_FOUND" for each in answer.errors):
            raise Unreachable(f"{url}: {'; '.join(str(each.get('message')) for each in answer.errors)}.")
        return answer.data
