statement: 'Which?: Blue'
resolve_by: 2024-01-31
run: 2027-05-01-import-csv-importer
resolution:
  outcome: confirmed
  date: 2024-02-01
  run: 2027-05-01-import-csv-importer
