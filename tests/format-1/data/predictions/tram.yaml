title: Tram
statement: The tram will come to the fictional town.
criteria:
  - The tram is seen.
  - The Gazette reports it.
starts: 2027-01-02
resolve_by: 2027-12-31
evidence_kinds:
  - notice
thesis: It is nearly ready.
priority: 25
tags:
  - town
run: 2027-01-02-write-ferry-author
reviewed:
  - 2027-01-02-deprecate-tram-editor
deprecated:
  date: 2027-01-02
  run: 2027-01-02-deprecate-tram-editor
  reason: True already.
  superseded_by: clock
