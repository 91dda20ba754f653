name: Resolve
description: Say how somebody else's bet came out, or dispute its resolution.
title: Resolve
body:
  - type: markdown
    attributes:
      value: What you send here goes on a public record, in your name. An issue that is edited is refused.
  - type: input
    id: bet
    attributes:
      label: Bet to resolve
      description: The bet's id, as in the address of its page.
      placeholder: ferry
    validations:
      required: true
  - type: input
    id: outcome
    attributes:
      label: Outcome
      description: Write confirmed or refuted or, if the bet asks for an option, a number or a date, the
        answer. It can also be annulled, ambiguous or withdrawn.
      placeholder: confirmed
    validations:
      required: true
  - type: input
    id: url
    attributes:
      label: Address of the evidence
      description: A page that anyone can open.
      placeholder: https://example.org/notice
    validations:
      required: false
  - type: input
    id: quote
    attributes:
      label: Quote from that page
      description: Copy the words that settle it, exactly.
    validations:
      required: false
  - type: input
    id: kind
    attributes:
      label: Kind of source
      description: Write search if you looked, and found that it did not happen.
      placeholder: news
    validations:
      required: false
  - type: input
    id: known_on
    attributes:
      label: Day on which it became public
      description: Later forecasts will not count.
      placeholder: '2027-12-31'
    validations:
      required: false
  - type: input
    id: criterion
    attributes:
      label: Undecidable criterion
      description: 'If it is ambiguous: the criterion''s number.'
      placeholder: '1'
    validations:
      required: false
  - type: input
    id: correct
    attributes:
      label: Overturn the present resolution
      description: Write yes to dispute a bet that is resolved.
    validations:
      required: false
  - type: input
    id: unchecked
    attributes:
      label: Leave the quote unchecked
      description: Write yes if a program cannot find it on the page.
    validations:
      required: false
  - type: textarea
    id: note
    attributes:
      label: How you checked
      description: Say which case met which criterion.
    validations:
      required: true
