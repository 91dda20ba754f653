title: The 2012 Arctic record stands
statement: The Arctic sea ice minimum of 2027 will stay above the record low of 2012.
criteria:
  - NSIDC's announcement of the 2027 minimum gives an extent above 3.39 million square kilometres.
excludes:
  - Area, volume, and the figures of other agencies.
starts: 2026-12-25
resolve_by: 2027-10-31
evidence_kinds:
  - announcement
  - dataset
thesis: The trend is down, but 2012 took an exceptional summer, and no year to 2025 came within 0.3 million
  square kilometres of it.
priority: 88
tags:
  - planet
run: 2026-12-25-first-bets
