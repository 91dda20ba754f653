forecasts:
  - at: 2027-02-01T12:00:00Z
    seal: aa7fe5bac215336c17e73e28515052f8cee54b1afc6e4fa3529327d9cd4ee958
    reveal:
      ps:
        - 0.1
        - 0.8
        - 0.1
      salt: 2e6702b8a536e67adb9c32d227352dd5
      note: I saw the tins.
