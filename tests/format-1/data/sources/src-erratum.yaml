url: https://example.org/erratum
title: erratum
kind: notice
quote: It has come.
accessed: 2028-01-04
run: 2028-01-04-resolve-otter-third
published: 2027-06-01
