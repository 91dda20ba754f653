url: https://example.org/pool
title: A notice
kind: web-page
quote: So it was.
accessed: 2028-01-04
run: 2028-01-04-resolve-pool-checker-90287e
