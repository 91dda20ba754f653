url: https://example.org/otter
title: otter
kind: notice
quote: It has come.
accessed: 2028-01-04
run: 2028-01-04-resolve-otter-checker
published: 2027-06-01
