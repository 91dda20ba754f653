name: keeper
run: 2027-05-01-import-csv-importer
