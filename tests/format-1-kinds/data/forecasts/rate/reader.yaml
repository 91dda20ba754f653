forecasts:
  - at: 2027-02-01T12:00:00Z
    seal: c6344ac72e5c83a5fc248787ae8155cc9f70e0856a4e7a9155eecbe8e85fb505
    reveal:
      quantiles:
        - 1
        - 2
        - 12
      salt: f6f0bb124d00503323b1fad803fd6110
