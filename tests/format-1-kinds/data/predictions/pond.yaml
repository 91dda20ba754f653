statement: The pond will freeze.
criteria:
  - The pond will freeze.
starts: 2027-01-01
resolve_by: 2027-12-31
run: 2027-01-01-write-pond-author-0cd27d
reviewed:
  - 2028-01-02-grade-pond-author-745de2
  - 2028-01-02-grade-pond-author-be1266
grades:
  - outcome: confirmed
    date: 2028-01-02
    run: 2028-01-02-grade-pond-author-745de2
  - outcome: refuted
    date: 2028-01-02
    run: 2028-01-02-grade-pond-author-be1266
    note: It was only a rim of ice.
