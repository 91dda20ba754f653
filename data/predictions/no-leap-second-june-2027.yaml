title: No leap second in June
statement: The IERS will announce that no leap second is introduced at the end of June 2027.
criteria:
  - An IERS Bulletin C, issued by 2027-02-15, says that no leap second will be introduced at the end of
    June 2027.
starts: 2026-12-25
resolve_by: 2027-02-15
evidence_kinds:
  - bulletin
thesis: The Earth has kept close to atomic time since the last leap second, in 2016.
priority: 98
tags:
  - planet
run: 2026-12-25-first-bets
