title: PostgreSQL 20 by October
statement: PostgreSQL 20 will be generally available by the end of October 2027.
criteria:
  - The release notes for PostgreSQL 20.0 on postgresql.org give a release date no later than 2027-10-31.
excludes:
  - Betas and release candidates.
starts: 2026-12-25
resolve_by: 2027-10-31
evidence_kinds:
  - release-notes
thesis: Each version from 10 to 18 came out in September or October.
priority: 85
tags:
  - software
run: 2026-12-25-first-bets
