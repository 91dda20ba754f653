statement: When will it first sail?
asks:
  kind: date
criteria:
  - When will it first sail?
starts: 2027-01-01
resolve_by: 2027-12-31
run: 2027-01-01-write-launch-author-1c4705
reviewed:
  - 2028-01-04-resolve-launch-checker-9be6b0
resolution:
  outcome: answered
  answer: '2027-05-14'
  date: 2028-01-04
  run: 2028-01-04-resolve-launch-checker-9be6b0
  evidence:
    - src-a-notice-d7565d
  note: I read the notice.
  known_on: 2027-05-14
