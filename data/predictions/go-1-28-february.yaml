title: Go 1.28 ships by February
statement: Go 1.28 will be released by the end of February 2027.
criteria:
  - The release history on go.dev lists go1.28.0 with a date no later than 2027-02-28.
excludes:
  - Release candidates.
starts: 2026-12-25
resolve_by: 2027-02-28
evidence_kinds:
  - release-notes
thesis: Go releases each February and August, and seldom misses the month.
priority: 90
tags:
  - software
run: 2026-12-25-first-bets
