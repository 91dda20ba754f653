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
    id: asks
    attributes:
      label: Kind of answer
      description: Leave it empty for yes or no. Otherwise write options such as Red; Green; Neither,
        a range such as 0 to 10 %, or the word date.
    validations:
      required: false
  - type: input
    id: given
    attributes:
      label: Condition
      description: If this does not happen, the bet is annulled.
    validations:
      required: false
  - type: input
    id: closes
    attributes:
      label: Last day for forecasts
      description: By default it is the bet's last day.
    validations:
      required: false
  - type: input
    id: forecast
    attributes:
      label: Your forecast
      description: A probability such as 70%, shares such as Red=60% Green=40%, or rising numbers or dates.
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
