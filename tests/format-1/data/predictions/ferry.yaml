title: Ferry
statement: The ferry will carry passengers to the fictional town.
criteria:
  - The ferry is seen.
  - The Gazette reports it.
starts: 2027-01-02
resolve_by: 2027-12-31
evidence_kinds:
  - notice
thesis: It is nearly ready.
priority: 5
tags:
  - town
run: 2027-01-02-write-ferry-author
reviewed:
  - 2027-01-02-amend-ferry-editor
  - 2028-01-04-resolve-ferry-checker
excludes:
  - Trials.
amendments:
  - date: 2027-01-02
    run: 2027-01-02-amend-ferry-editor
    reason: Clearer.
    was:
      statement: The ferry will come to the fictional town.
      excludes: null
resolution:
  outcome: confirmed
  date: 2028-01-04
  run: 2028-01-04-resolve-ferry-checker
  evidence:
    - src-ferry
  note: I read the notice.
  known_on: 2027-06-01
