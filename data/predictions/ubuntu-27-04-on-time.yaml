title: Ubuntu 27.04 ships in April
statement: Ubuntu 27.04 will be released in April 2027.
criteria:
  - Canonical's announcement of the final Ubuntu 27.04 is dated from 2027-04-01 to 2027-04-30.
excludes:
  - Betas and daily images.
starts: 2026-12-25
resolve_by: 2027-04-30
evidence_kinds:
  - announcement
thesis: Ubuntu has missed its month once, in 2006.
priority: 95
tags:
  - software
run: 2026-12-25-first-bets
