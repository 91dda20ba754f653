url: https://example.org/paint
title: A notice
kind: web-page
quote: So it was.
accessed: 2028-01-04
run: 2028-01-04-resolve-paint-checker-b2f87c
