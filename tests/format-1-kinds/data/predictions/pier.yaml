statement: When will the pier open?
asks:
  kind: date
criteria:
  - When will the pier open?
starts: 2027-01-01
resolve_by: 2027-12-31
run: 2027-01-01-write-pier-author-476889
reviewed:
  - 2028-01-04-resolve-pier-checker-618efa
resolution:
  outcome: answered
  answer: later
  date: 2028-01-04
  run: 2028-01-04-resolve-pier-checker-618efa
  evidence:
    - src-a-notice-dcc852
  note: I read the notice.
