forecasts:
  - at: 2027-01-01T12:00:00Z
    quantiles:
      - 2
      - 3
      - 5
  - at: 2027-06-01T12:00:00Z
    withdrawn: true
    note: I have moved away.
