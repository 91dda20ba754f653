statement: Which colour will the ferry be?
asks:
  kind: choice
  options:
    - Red
    - Green
    - Neither
criteria:
  - Which colour will the ferry be?
starts: 2027-01-01
resolve_by: 2027-12-31
closes: 2027-09-30
run: 2027-01-01-write-paint-author-0a7cef
reviewed:
  - 2028-01-02-grade-paint-author-19d405
  - 2028-01-04-resolve-paint-checker-b2f87c
grades:
  - outcome: answered
    answer: Red
    date: 2028-01-02
    run: 2028-01-02-grade-paint-author-19d405
resolution:
  outcome: answered
  answer: Green
  date: 2028-01-04
  run: 2028-01-04-resolve-paint-checker-b2f87c
  evidence:
    - src-a-notice-f497a4
  note: I read the notice.
