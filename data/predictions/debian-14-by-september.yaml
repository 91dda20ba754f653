title: Debian 14 by September
statement: Debian 14 will be released as stable by the end of September 2027.
criteria:
  - The news page on debian.org announces the release of Debian 14, with a date no later than 2027-09-30.
excludes:
  - Installer release candidates, and the announcement of a planned date.
starts: 2026-12-25
resolve_by: 2027-09-30
evidence_kinds:
  - announcement
thesis: Each release since Debian 9 has come between June and August of an odd year.
priority: 70
tags:
  - software
run: 2026-12-25-first-bets
