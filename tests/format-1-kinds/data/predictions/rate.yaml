statement: What share of trips will be late?
asks:
  kind: number
  low: 0
  high: 10
  unit: '%'
criteria:
  - What share of trips will be late?
starts: 2027-01-01
resolve_by: 2027-12-31
run: 2027-01-01-write-rate-author-cf77d0
reviewed:
  - 2028-01-02-grade-rate-author-7e3640
  - 2028-01-04-resolve-rate-checker-267a49
grades:
  - outcome: answered
    answer: '4'
    date: 2028-01-02
    run: 2028-01-02-grade-rate-author-7e3640
resolution:
  outcome: answered
  answer: '4'
  date: 2028-01-04
  run: 2028-01-04-resolve-rate-checker-267a49
  evidence:
    - src-a-notice-20794d
  note: I read the notice.
