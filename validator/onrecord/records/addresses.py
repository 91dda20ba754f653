"""The web addresses that records hold."""

import re
from collections.abc import Iterator

from msgspec import Struct, structs

from onrecord.records.fields import KeyPath

_LOGIN = re.compile(r"\w+://[^/?#]*@")


def holds_login(address: str) -> bool:
    return bool(_LOGIN.match(address))


def addresses_in(value: object, at: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    """Each address in a record, with its place. A field that holds one is named for that."""
    if isinstance(value, Struct):
        for name, part in structs.asdict(value).items():
            if isinstance(part, str) and name.endswith(("url", "repository")):
                yield (*at, name), part
            elif isinstance(part, Struct | tuple):
                yield from addresses_in(part, (*at, name))
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from addresses_in(item, (*at, index))
