forecasts:
  - p: 0.6
    run: 2027-05-01-import-csv-importer
