title: A new Mersenne prime
statement: GIMPS will announce a newly found Mersenne prime by the end of 2028.
criteria:
  - An announcement on mersenne.org, dated from 2026-12-25 to 2028-12-31, names a Mersenne prime that
    it had not announced before.
excludes:
  - A probable prime that is not yet verified.
starts: 2026-12-25
resolve_by: 2028-12-31
evidence_kinds:
  - announcement
thesis: Testing on graphics processors has sped the search up, though the gaps between finds grow.
priority: 30
tags:
  - knowledge
run: 2026-12-25-first-bets
