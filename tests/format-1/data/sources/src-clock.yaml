url: https://example.net/clock
title: Clock
kind: web-page
quote: The part has come.
accessed: 2027-01-02
run: 2027-01-02-src-clock-editor
