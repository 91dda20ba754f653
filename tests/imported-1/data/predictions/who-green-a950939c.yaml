statement: Who? Green
run: 2027-05-01-import-csv-importer
resolution:
  outcome: refuted
  run: 2027-05-01-import-csv-importer
