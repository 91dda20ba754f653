statement: Who will be mayor?
asks:
  kind: choice
  options:
    - The baker
    - The teacher
criteria:
  - Who will be mayor?
starts: 2027-01-01
resolve_by: 2027-12-31
run: 2027-01-01-write-mayor-author-992dec
reviewed:
  - 2028-01-02-grade-mayor-author-2403b4
grades:
  - outcome: answered
    answer: The teacher
    date: 2028-01-02
    run: 2028-01-02-grade-mayor-author-2403b4
    known_on: 2027-05-06
