format: 1
name: KINDS
title: A fictional town, with every kind of question
epoch: 2027-01-01
maintainers:
  - owner
timezone: Europe/Berlin
repository: https://github.com/example/ledger
policy:
  rules: 2
  auto_land: true
  refuse: [resolver-forecast]
authorities:
  - url: https://tsa.example.org/
    certificates: |-
      -----BEGIN CERTIFICATE-----
      MIIBkjCCATmgAwIBAgIURNlKCWYH4CG2i4dZ0Aor0XkrEm4wCgYIKoZIzj0EAwIw
      FDESMBAGA1UEAwwJVGVzdC1yb290MCAXDTI2MTIyNjA3NTIyNFoYDzIxMjYxMjAy
      MDc1MjI0WjAWMRQwEgYDVQQDDAtUZXN0LXNpZ25lcjBZMBMGByqGSM49AgEGCCqG
      SM49AwEHA0IABNYXWFOPme6+q+cis3U+n0PExjB3hD6/WlKI0LMdFVaiNGk093RM
      uKagfj1LgySifbjVp/rl6cJKEl0XRi6LkxCjZTBjMAkGA1UdEwQCMAAwFgYDVR0l
      AQH/BAwwCgYIKwYBBQUHAwgwHQYDVR0OBBYEFBbOWorT8W2FEtQh1PL3ogSvjBu6
      MB8GA1UdIwQYMBaAFNXqL0bOk1aBiwzIB48lehD7shEJMAoGCCqGSM49BAMCA0cA
      MEQCIG9NyvLuMJeHeOkaXdl8VZOM6p2keWO3iQe/E4s7lI1iAiBWj6ffM8ZNsZ02
      0BQsEN63s4vpZyECqYB68bCvvUtFqg==
      -----END CERTIFICATE-----
      -----BEGIN CERTIFICATE-----
      MIIBbjCCARSgAwIBAgIUbQWtE6/IVgki84/Lh55cgmch8aUwCgYIKoZIzj0EAwIw
      FDESMBAGA1UEAwwJVGVzdC1yb290MCAXDTI2MTIyNjA3NTIyNFoYDzIxMjYxMjAy
      MDc1MjI0WjAUMRIwEAYDVQQDDAlUZXN0LXJvb3QwWTATBgcqhkjOPQIBBggqhkjO
      PQMBBwNCAASVx8s4jo/Y6ZikCl+nuFy/VHhhRWhTKy9QzQaJqrCW30kLEQH0VWjW
      7tTvRqOnUhnIHHKKOhZDDZmunE3uU02Wo0IwQDAPBgNVHRMBAf8EBTADAQH/MA4G
      A1UdDwEB/wQEAwICBDAdBgNVHQ4EFgQU1eovRs6TVoGLDMgHjyV6EPuyEQkwCgYI
      KoZIzj0EAwIDSAAwRQIgOOR/VhpR5ORazb0fqoAs/eUOB7iRVY78HFlUDiVUb6oC
      IQDks79yk6U5bjp1TVMGkjmTXOpKjianOuVX5BiX7ccAXg==
      -----END CERTIFICATE-----
