format: 1
name: ONRECORD
title: A model's bets on software and the planet
epoch: 2026-12-25
maintainers: [onrecord-maintainers]
