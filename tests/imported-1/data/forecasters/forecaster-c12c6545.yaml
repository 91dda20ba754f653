name: forecaster-c12c6545
run: 2027-05-01-import-csv-importer
