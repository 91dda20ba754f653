title: 2027 at 1.25 °C or more
statement: NASA will put the global temperature of 2027 at least 1.25 °C above its 1951 to 1980 mean.
criteria:
  - In the GISTEMP global land-ocean table, as first published with December 2027, the January to December
    mean for 2027 is 1.25 °C or more.
excludes:
  - Other datasets and other baselines.
starts: 2026-12-25
resolve_by: 2028-02-29
evidence_kinds:
  - dataset
thesis: 2024 reached about 1.28 °C after an El Niño, and the baseline has risen since.
priority: 60
tags:
  - planet
run: 2026-12-25-first-bets
