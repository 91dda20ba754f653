"""The Trust page, and what its checker compares a receipt with."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from onrecord.engine.audit import Audit
from onrecord.engine.findings import errors_in
from onrecord.proofs import timestamps
from onrecord.proofs.receipts import LARGEST_RECEIPT
from onrecord.publishing.pages.press import Press
from onrecord.publishing.rendering import SITE
from onrecord.rules.catalogue import all_rules


class Recipe(NamedTuple):
    name: str
    explanation: str
    script: str
    endings: list[str]
    """Each line that it can end with."""


def _recipes(fingerprints: list[str]) -> Iterator[Recipe]:
    """Each paragraph of the script but the first opens with two comments: its name, and what it is for."""
    text = (SITE / "recipes.sh").read_text(encoding="utf-8").replace("FINGERPRINTS", " ".join(fingerprints))
    for paragraph in text.split("\n\n")[1:]:
        name, explanation, script = paragraph.strip().split("\n", 2)
        endings = [re.sub(r"\$\w+", "…", each) for each in re.findall(r'"((?:PASS|FAIL): .*?)"', script)]
        yield Recipe(name[2:], explanation[2:], script, sorted(endings, key=lambda each: "FAIL" in each))


def page(press: Press, audit: Audit | None, said: dict[str, str]) -> None:
    """`said` gives the file that makes each declaration, by the declaration's hash."""
    chain, settings = press.chain, press.ledger.settings
    known = {
        "ledger": settings.name,
        "declarations": list(said),
        "checkpoints": {each.sha256: each.stamp["checksum"] for each in chain.sound},
    }
    press.files["assets/receipts.json"] = msgspec.json.encode(known)
    # A receipt holds the certificates of its own day, so every authority that has ever stamped is listed.
    used = [each.certificates for each in chain.sound] or [timestamps.authorities(settings)[-1].certificates]
    roots = list(dict.fromkeys(map(timestamps.root_of, used)))
    findings = audit.findings if audit else []
    press.page(
        "trust/",
        "trust",
        title="Trust",
        about="What this ledger proves, what it cannot, and how to check it yourself.",
        script="trust",
        audit=audit,
        violations=errors_in(findings),
        cautions=[each for each in findings if each.severity == "warning" and not each.acknowledged],
        roots=roots,
        unstamped=sorted({path for hash, path in said.items() if hash not in chain.first_stamped}),
        largest=LARGEST_RECEIPT,
        recipes=list(_recipes([root.fingerprint for root in roots])),
        rules=all_rules(),
    )
