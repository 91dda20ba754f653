forecasts:
  - at: 2027-01-01T12:00:00Z
    ps:
      - 0.6
      - 0.4
