url: https://example.org/launch
title: A notice
kind: web-page
quote: So it was.
accessed: 2028-01-04
run: 2028-01-04-resolve-launch-checker-9be6b0
