forecasts:
  - p: 0.1
    run: 2028-01-04-import-csv-owner
