forecasts:
  - at: 2027-02-01T12:00:00Z
    quantiles:
      - 2000
      - 6000
      - 9000
      - 20000
      - 50000
