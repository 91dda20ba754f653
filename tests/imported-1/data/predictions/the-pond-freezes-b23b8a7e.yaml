statement: The pond freezes
run: 2027-05-01-import-csv-importer
resolution:
  outcome: confirmed
  run: 2027-05-01-import-csv-importer
