title: People on the Moon
statement: A person will stand on the Moon by the end of 2029.
criteria:
  - A national space agency announces that a member of its crew stepped onto the lunar surface from 2026-12-25
    to 2029-12-31.
  - The space agency of another country publicly acknowledges that landing.
excludes:
  - A fly-by, an orbit, and a landing with no crew.
starts: 2026-12-25
resolve_by: 2029-12-31
evidence_kinds:
  - announcement
thesis: Two programmes aim at the end of the decade, and each is watching the other.
priority: 35
tags:
  - space
run: 2026-12-25-first-bets
