title: Carbon dioxide at 434 ppm
statement: Carbon dioxide at Mauna Loa will average at least 434.0 ppm in May 2027.
criteria:
  - NOAA's monthly mean for May 2027 in its Mauna Loa series, as first published, is 434.0 ppm or more.
excludes:
  - Daily and weekly means, and the separate Scripps series.
starts: 2026-12-25
resolve_by: 2027-07-31
evidence_kinds:
  - dataset
thesis: May 2025 averaged about 430.5 ppm, and each year adds between two and three.
priority: 75
tags:
  - planet
run: 2026-12-25-first-bets
