statement: It hails
run: 2028-01-04-import-csv-owner
