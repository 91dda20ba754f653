name: Forecast
description: Say how likely an open bet is to come true.
title: Forecast
body:
  - type: markdown
    attributes:
      value: What you send here goes on a public record, in your name. An issue that is edited is refused.
  - type: input
    id: bet
    attributes:
      label: Bet to forecast on
      description: The bet's id, as in the address of its page.
      placeholder: ferry
    validations:
      required: true
  - type: input
    id: forecast
    attributes:
      label: Your forecast
      description: How likely it is to come true.
      placeholder: 70%
    validations:
      required: true
  - type: textarea
    id: note
    attributes:
      label: Your reasons
      description: These are published with the forecast.
    validations:
      required: false
