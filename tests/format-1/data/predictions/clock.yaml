title: Clock
statement: The clock will come to the fictional town.
criteria:
  - The clock is seen.
  - The Gazette reports it.
starts: 2027-01-02
resolve_by: 2029-12-31
evidence_kinds:
  - notice
thesis: It is nearly ready.
priority: 35
tags:
  - town
run: 2027-01-02-write-ferry-author
reviewed:
  - 2027-01-02-src-clock-editor
leads:
  - source: src-clock
    stance: for
    bears_on: The clock is seen.
    run: 2027-01-02-src-clock-editor
