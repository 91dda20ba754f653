statement: over 50 people
starts: 2019-12-31
resolve_by: 2020-12-01
run: 2027-05-01-import-csv-importer
resolution:
  outcome: confirmed
  run: 2027-05-01-import-csv-importer
