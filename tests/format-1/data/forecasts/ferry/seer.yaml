forecasts:
  - at: 2027-01-02T12:00:00Z
    p: 0.35
    note: 'A hunch: ünï.'
