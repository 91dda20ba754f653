forecasts:
- at: '2027-02-01T12:00:00Z'
  dates:
  - '2027-11-01'
  - '2028-02-01'
  - '2028-09-01'
  via: https://github.com/example/ledger/issues/7
