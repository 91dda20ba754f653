"""data/ledger.yaml."""

from typing import Annotated, Final, Literal

from msgspec import Meta

from onrecord.records.fields import (
    CommitId,
    Count,
    Date,
    Id,
    Line,
    Login,
    Name,
    Part,
    Percent,
    Positive,
    Record,
    Slug,
    Text,
    Url,
)

FORMAT: Final = 1
SETTINGS_PATH = "data/ledger.yaml"
VAGUE_WORDS = (
    "major", "popular", "significant", "significantly", "substantial", "substantially", "widely",
    "widespread", "mainstream", "notable", "successful", "meaningful", "soon", "many", "several",
)  # fmt: skip


class Policy(Part, frozen=True):
    """The limits on one change."""

    resolutions_per_change: Count = 3
    run_age_days: Count = 30
    grace_hours: Annotated[float, Meta(ge=0, le=24, description="a number from 0 to 24")] = 24
    vague_words: tuple[Line, ...] = VAGUE_WORDS


class Season(Part, frozen=True):
    """The figures that judge each round opened from `starts` until the next season."""

    id: Id
    starts: Date
    min_votes: Count = 20
    tolerance: Percent = 10.0
    settle_days: Positive = 7


class Authority(Part, frozen=True):
    """An RFC 3161 timestamp authority, with its PEM certificates: the signer's first, the root last."""

    url: Url
    certificates: Text


class Excused(Part, frozen=True):
    """One rule, broken in one file."""

    rule: Slug
    path: Line


class Acknowledgement(Part, frozen=True):
    """A maintainer's public reason for a past violation."""

    commit: CommitId
    date: Date
    operator: Login
    reason: Text
    findings: tuple[Excused, ...]


class Settings(Record, frozen=True):
    """The name, maintainers and policy of a ledger."""

    folder = "data"
    format: Literal[1]
    name: Name
    title: Line
    epoch: Date
    maintainers: Annotated[tuple[Login, ...], Meta(min_length=1)]
    timezone: Line = "UTC"
    url: Url | None = None
    repository: Url | None = None
    policy: Policy = Policy()
    seasons: tuple[Season, ...] = ()
    public_key: Text | None = None
    authorities: tuple[Authority, ...] = ()
    acknowledged: tuple[Acknowledgement, ...] = ()

    @property
    def all_seasons(self) -> tuple[Season, ...]:
        return self.seasons or (Season("s1", self.epoch),)

    def address(self, path: str) -> str:
        """Absolute where the site's address is known, and otherwise relative to its top."""
        return f"{self.url.rstrip('/')}/{path}" if self.url else path

    def is_maintainer(self, login: str) -> bool:
        return login.lower() in map(str.lower, self.maintainers)
