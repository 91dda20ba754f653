statement: It rains
run: 2028-01-04-import-csv-owner
resolution:
  outcome: confirmed
  run: 2028-01-04-import-csv-owner
