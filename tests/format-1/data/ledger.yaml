format: 1
name: FICTION
title: A fictional ledger in format 1
epoch: '2027-01-01'
maintainers:
- owner
timezone: Europe/Berlin
url: https://example.org/ledger/
policy:
  resolutions_per_change: 2
seasons:
- id: s1
  starts: '2027-01-01'
  min_votes: 2
  tolerance: 10.0
- id: s2
  starts: '2028-01-01'
  min_votes: 3
  tolerance: 5
  settle_days: 3
public_key: MIIBojANBgkqhkiG9w0BAQEFAAOCAY8AMIIBigKCAYEAjg5ZuXYYdu3u/jv0XyBwSRQu2AmmfY/P/XeKKtiI+fAzdhqEsWb2JZVCpIGgdV5UmDGyLFOgKFWGcng2JEG8Px/W38k/dH3czNWppOMzaQ45yxFPwVK96+9GmWUGih6xcahxMkkaBPdNowixSN9c4wR/Kca2nULgWjp6q1tpr5tPtMMrdECEE9QBS7y7yNMoA+Y7izUBmXiIrzYJN4Ya+EgqKtmPa6aL+7bL8AVAqqQ//Q/SuRG4cXzTSv6b+HjlznRnL/0frTfxNEN24zEKD1Z5908faIq0eUV4KTzUcGLII3LktB3PbUFRiSrH99bSOsxioLDDbOcJHej5YEqQPV5VJhPwdab5B4r31N3HL56thtEx0+oNKRCyMeK0z30ul8vxDJ7J3yIxQoKHLNxwmvV5endbVKJBUnuWe6Vnlt+9CscWdjviXZDxwEvVVFLyW/3l2zO88XpMPgCrb8JpQz2KXJwCyRijBIHPu/Am73jU/shWDuMWBu1e9Dkn/Nl5AgMBAAE=
authorities:
  - url: https://tsa.example.org/
    certificates: |-
      -----BEGIN CERTIFICATE-----
      MIIBkjCCATmgAwIBAgIUU2j7t2cLfZrmjUzc3ZihysCSmMswCgYIKoZIzj0EAwIw
      FDESMBAGA1UEAwwJVGVzdC1yb290MCAXDTI2MTIyNTE2MTUyMloYDzIxMjYxMjAx
      MTYxNTIyWjAWMRQwEgYDVQQDDAtUZXN0LXNpZ25lcjBZMBMGByqGSM49AgEGCCqG
      SM49AwEHA0IABPquO0t4YSJitziR5DwNlJE2Bg/zUFZNBtLUzoSixyqz1/zX9g2N
      dFvjc0B/TBl4Bxs9fFzHWMoEXjMzKgtGuTijZTBjMAkGA1UdEwQCMAAwFgYDVR0l
      AQH/BAwwCgYIKwYBBQUHAwgwHQYDVR0OBBYEFAmFAXCPUtgMnTfkwCgxhJjJzMFL
      MB8GA1UdIwQYMBaAFAAUZuf2T+ETAJTiXcWD29PmELz2MAoGCCqGSM49BAMCA0cA
      MEQCIHnEhzeC25LuTbaDWJYKqxcftv7axHT/Cj3sHHsAkkESAiBwo7iWDbPyL7rr
      J8WkiBUxr1u8XG/IeB5QBile0+69UA==
      -----END CERTIFICATE-----
      -----BEGIN CERTIFICATE-----
      MIIBbjCCARSgAwIBAgIUO5E301vH6LheM5hGQS8/gv+B0e0wCgYIKoZIzj0EAwIw
      FDESMBAGA1UEAwwJVGVzdC1yb290MCAXDTI2MTIyNTE2MTUyMloYDzIxMjYxMjAx
      MTYxNTIyWjAUMRIwEAYDVQQDDAlUZXN0LXJvb3QwWTATBgcqhkjOPQIBBggqhkjO
      PQMBBwNCAAS84POefLpfjCbNlfbnuRsyGvCL8xjZ9/v7ibRky3ouvuiacyq0Wbqk
      OfF8CzVBaEHSKjJ77O3qoXI2fCpjujRko0IwQDAPBgNVHRMBAf8EBTADAQH/MA4G
      A1UdDwEB/wQEAwICBDAdBgNVHQ4EFgQUABRm5/ZP4RMAlOJdxYPb0+YQvPYwCgYI
      KoZIzj0EAwIDSAAwRQIgDGdWBLs0CkZpl8v2HNOidWdrnGPXeVefO1+HKkthc/gC
      IQCuKuqeFTvtVUs566ZrW7zyZEmr6ZWqv1dtXPQrWk6QvA==
      -----END CERTIFICATE-----
