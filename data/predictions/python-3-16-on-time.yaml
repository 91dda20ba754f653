title: Python 3.16 ships in October
statement: Python 3.16.0 will be released in October 2027.
criteria:
  - The release page on python.org for the final Python 3.16.0 gives a release date from 2027-10-01 to
    2027-10-31.
excludes:
  - Alphas, betas and release candidates.
starts: 2026-12-25
resolve_by: 2027-10-31
evidence_kinds:
  - release-notes
thesis: Python has kept an October release since 3.8, and a slip of a week or two still fits.
priority: 95
tags:
  - software
run: 2026-12-25-first-bets
