title: Wikipedia at 7.4 million
statement: The English Wikipedia will reach 7,400,000 articles by the end of 2027.
criteria:
  - Its Special:Statistics page, or an archived copy from no later than 2027-12-31, shows at least 7,400,000
    content pages.
starts: 2026-12-25
resolve_by: 2027-12-31
evidence_kinds:
  - dataset
thesis: It passed seven million in May 2025, and gains about 500 articles a day.
priority: 65
tags:
  - knowledge
run: 2026-12-25-first-bets
