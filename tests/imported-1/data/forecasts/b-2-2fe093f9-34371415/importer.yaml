forecasts:
  - p: 0.3
    run: 2027-05-01-import-csv-importer
