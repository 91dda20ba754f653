forecasts:
  - at: 2027-02-01T12:00:00Z
    seal: 194690c158a0e644802d450d608aabb0e435a9c34d49a7d0625f61dadf1e9681
    reveal:
      dates:
        - 2027-04-01
        - 2027-05-01
        - 2027-08-01
      salt: 2a02c954fa2465ecb5e3a61720c0d9e9
