statement: The pool will open.
given: The budget passes.
criteria:
  - The pool will open.
starts: 2027-01-01
resolve_by: 2027-12-31
run: 2027-01-01-write-pool-author-fdd621
reviewed:
  - 2028-01-04-resolve-pool-checker-90287e
resolution:
  outcome: annulled
  date: 2028-01-04
  run: 2028-01-04-resolve-pool-checker-90287e
  evidence:
    - src-a-notice-a4b497
  note: I read the notice.
