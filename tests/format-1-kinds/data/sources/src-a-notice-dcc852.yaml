url: https://example.org/pier
title: A notice
kind: web-page
quote: So it was.
accessed: 2028-01-04
run: 2028-01-04-resolve-pier-checker-618efa
