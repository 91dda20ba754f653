format: 1
name: EARLIER
title: Imported by the first release
epoch: 2027-01-01
maintainers: [keeper]
timezone: America/New_York
