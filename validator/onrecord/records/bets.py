"""A bet, the runs that work on it, and the sources that settle it."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType, structs

from onrecord.records.fields import (
    Date,
    Hash,
    Id,
    KeyPath,
    Line,
    Login,
    Note,
    Number,
    Part,
    Positive,
    Record,
    Slug,
    Text,
    Url,
)
from onrecord.records.identity import same_login

Outcome = Literal["confirmed", "refuted", "ambiguous", "withdrawn"]
OUTCOMES = ("confirmed", "refuted", "ambiguous", "withdrawn")
STATUSES = ("open", "overdue", *OUTCOMES, "deprecated")
WORDING = ("statement", "criteria", "excludes", "evidence_kinds")
FIXED_TERMS = ("starts", "resolve_by", "priority", "run")
AMENDABLE = (*WORDING, "thesis")


class Run(Record, frozen=True):
    """Who did a piece of work."""

    folder = "data/runs"
    date: Date
    kind: Literal["authoring", "verification", "import"]
    operator: Login
    model: Line | None = None
    served_model: Line | None = None
    note: Note | None = None

    def is_by(self, login: str | None) -> bool:
        return same_login(self.operator, login)

    @property
    def byline(self) -> str:
        served = f", served by {self.served_model}" if self.served_model not in (None, self.model) else ""
        return (
            f"{self.operator} (agent: {self.model or 'unknown'}{served})"
            if self.model or served
            else self.operator
        )


class Checked(Part, frozen=True):
    """The quote was found, on this day, in a page with this hash."""

    date: Date
    sha256: Hash


class Source(Record, frozen=True):
    """One piece of public evidence."""

    folder = "data/sources"
    url: Url
    title: Line
    kind: Slug
    quote: Text
    accessed: Date
    run: Id
    published: Date | None = None
    publisher: Line | None = None
    archive_url: Url | None = None
    checked: Checked | None = None


class Resolution(Part, frozen=True, kw_only=True):
    """How a bet came out. Only an imported one may lack `date` or `note`."""

    outcome: Outcome
    date: Date | None = None
    run: Id
    evidence: tuple[Id, ...] = ()
    note: Note | None = None
    criterion: Positive | None = None
    known_on: Date | None = None


class Was(Part, frozen=True):
    """Each field that an amendment changed, as it stood; null where it was absent."""

    statement: Text | UnsetType = UNSET
    criteria: tuple[Text, ...] | UnsetType | None = UNSET
    excludes: tuple[Text, ...] | UnsetType | None = UNSET
    evidence_kinds: tuple[Slug, ...] | UnsetType | None = UNSET
    thesis: Note | UnsetType | None = UNSET

    @property
    def values(self) -> dict[str, Any]:
        """The quoted fields, each as a prediction holds it."""
        quoted = {name: value for name, value in structs.asdict(self).items() if value is not UNSET}
        return {name: value if name == "thesis" else value or () for name, value in quoted.items()}


class Amendment(Part, frozen=True):
    """A change of wording or of thesis."""

    date: Date
    run: Id
    reason: Text
    was: Was

    @property
    def sharpens(self) -> bool:
        return any(name in WORDING for name in self.was.values)


class Deprecation(Part, frozen=True):
    """Why a defective bet left every count."""

    date: Date
    run: Id
    reason: Text
    superseded_by: Id | None = None


class Lead(Part, frozen=True):
    """A source that bears on one criterion, which is quoted so that an amendment cannot shift it."""

    source: Id
    stance: Literal["for", "against"]
    bears_on: Text
    run: Id


class Prediction(Record, frozen=True, kw_only=True):
    """A bet, and later its resolution. Only an imported one may lack `criteria` or `resolve_by`."""

    folder = "data/predictions"
    title: Line | None = None
    statement: Text
    criteria: Annotated[tuple[Text, ...], Meta(min_length=1)] = ()
    excludes: tuple[Text, ...] = ()
    starts: Date | None = None
    resolve_by: Date | None = None
    evidence_kinds: tuple[Slug, ...] = ()
    thesis: Note | None = None
    priority: Number | None = None
    horizon: Line | None = None
    tags: tuple[Line, ...] = ()
    url: Url | None = None
    run: Id
    reviewed: tuple[Id, ...] = ()
    leads: tuple[Lead, ...] = ()
    amendments: tuple[Amendment, ...] = ()
    resolution: Resolution | None = None
    overturned: tuple[Resolution, ...] = ()
    deprecated: Deprecation | None = None

    @property
    def heading(self) -> str:
        return self.title or self.statement

    def resolutions(self) -> Iterator[tuple[KeyPath, Resolution]]:
        """Every resolution that the bet has had, oldest first, each with its place."""
        for index, earlier in enumerate(self.overturned):
            yield ("overturned", index), earlier
        if self.resolution:
            yield ("resolution",), self.resolution

    def acts(self) -> Iterator[tuple[KeyPath, Resolution | Amendment | Deprecation | Lead]]:
        """All that later runs did to the bet, each with its place."""
        for index, lead in enumerate(self.leads):
            yield ("leads", index), lead
        for index, amendment in enumerate(self.amendments):
            yield ("amendments", index), amendment
        yield from self.resolutions()
        if self.deprecated:
            yield ("deprecated",), self.deprecated

    def versions(self) -> list["Prediction"]:
        """The bet as first written, and after each amendment."""
        versions = [self]
        for amendment in reversed(self.amendments):
            versions.append(structs.replace(versions[-1], **amendment.was.values))
        return versions[::-1]

    def differences(self, index: int) -> list[tuple[str, str, str]]:
        """Each field that an amendment changed, with its text before and after."""
        old, new = self.versions()[index : index + 2]
        return [(name, old.text_of(name), new.text_of(name)) for name in self.amendments[index].was.values]

    def text_of(self, name: str) -> str:
        value = getattr(self, name) or ""
        return value if isinstance(value, str) else "\n".join(value)
