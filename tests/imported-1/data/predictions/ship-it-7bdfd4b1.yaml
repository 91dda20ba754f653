statement: Ship it?
starts: 2024-03-05
resolve_by: 2024-04-01
tags:
  - work
  - q1
run: 2027-05-01-import-csv-importer
resolution:
  outcome: confirmed
  date: 2024-04-02
  run: 2027-05-01-import-csv-importer
