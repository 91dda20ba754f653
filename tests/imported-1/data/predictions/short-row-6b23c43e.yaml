statement: Short row?
resolve_by: 2030-01-31
run: 2027-05-01-import-csv-importer
