forecasts:
  - date: 2020-01-01
    p: 0.7
    run: 2028-01-04-import-csv-owner
