statement: Binary?
resolve_by: 2024-01-31
tags:
  - Science
url: https://example.org/1
run: 2027-05-01-import-csv-importer
resolution:
  outcome: ambiguous
  date: 2024-02-01
  run: 2027-05-01-import-csv-importer
