statement: Ship it?
starts: 2024-05-05
resolve_by: 2024-06-01
run: 2027-05-01-import-csv-importer
resolution:
  outcome: ambiguous
  date: 2024-06-02
  run: 2027-05-01-import-csv-importer
