url: https://example.org/riders
title: A notice
kind: web-page
quote: So it was.
accessed: 2028-01-04
run: 2028-01-04-resolve-riders-checker-8cfa79
