url: https://example.org/ferry
title: ferry
kind: notice
quote: It has come.
accessed: 2028-01-04
run: 2028-01-04-resolve-ferry-checker
published: 2027-06-01
