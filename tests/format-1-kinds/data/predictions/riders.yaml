statement: How many will ride?
asks:
  kind: number
  low: 100
  high: 1000000
  scale: log
  levels:
    - 0.05
    - 0.25
    - 0.5
    - 0.75
    - 0.95
criteria:
  - How many will ride?
starts: 2027-01-01
resolve_by: 2027-12-31
run: 2027-01-01-write-riders-author-2bf694
reviewed:
  - 2028-01-04-resolve-riders-checker-8cfa79
resolution:
  outcome: answered
  answer: '14500'
  date: 2028-01-04
  run: 2028-01-04-resolve-riders-checker-8cfa79
  evidence:
    - src-a-notice-d323ef
  note: I read the notice.
