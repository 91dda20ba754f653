title: Otter
statement: The otter will come to the fictional town.
criteria:
  - The otter is seen.
  - The Gazette reports it.
starts: 2027-01-02
resolve_by: 2027-12-31
evidence_kinds:
  - notice
thesis: I was wrong.
priority: 15
tags:
  - town
run: 2027-01-02-write-ferry-author
reviewed:
  - 2028-01-04-resolve-otter-checker
  - 2028-01-04-resolve-otter-third
  - 2028-01-04-amend-otter-author
resolution:
  outcome: refuted
  date: 2028-01-04
  run: 2028-01-04-resolve-otter-third
  evidence:
    - src-erratum
  note: I read the notice.
overturned:
  - outcome: ambiguous
    date: 2028-01-04
    run: 2028-01-04-resolve-otter-checker
    evidence:
      - src-otter
    note: I read the notice.
    criterion: 2
amendments:
  - date: 2028-01-04
    run: 2028-01-04-amend-otter-author
    reason: Hindsight.
    was:
      thesis: It is nearly ready.
