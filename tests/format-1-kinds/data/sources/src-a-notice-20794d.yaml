url: https://example.org/rate
title: A notice
kind: web-page
quote: So it was.
accessed: 2028-01-04
run: 2028-01-04-resolve-rate-checker-267a49
