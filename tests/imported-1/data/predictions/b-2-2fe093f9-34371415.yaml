statement: Who else?
run: 2027-05-01-import-csv-importer
