forecasts:
  - at: 2027-02-01T12:00:00Z
    seal: a00d9e470dae0821438cec8af1485a32af404d7e082415bcd91ffc089dae27ed
