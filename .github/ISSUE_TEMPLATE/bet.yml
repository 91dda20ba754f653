name: New bet
description: Put a prediction on record.
title: New bet
body:
  - type: markdown
    attributes:
      value: What you send here goes on a public record, in your name. An issue that is edited is refused.
  - type: input
    id: statement
    attributes:
      label: What you predict
      description: One sentence that can turn out false.
    validations:
      required: true
  - type: input
    id: resolve_by
    attributes:
      label: Last day
      description: The last day on which it can come true.
      placeholder: '2029-12-31'
    validations:
      required: true
  - type: input
    id: forecast
    attributes:
      label: Your forecast
      description: How likely it is to come true.
      placeholder: 70%
    validations:
      required: false
  - type: textarea
    id: criteria
    attributes:
      label: What must hold
      description: One criterion on each line. By default it is the prediction itself.
    validations:
      required: false
