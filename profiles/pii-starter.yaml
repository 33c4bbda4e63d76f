description: A start on personal data, by column name; copy it, and check it with typejig coverage
rules:
  # A flag or a time, such as email_verified or password_changed_at, is no personal data.
  - name: credentials
    match:
      type: [string, binary]
      name: '/passw(or)?d|secret|(^|[^a-z])(pwd|salt|cvv|cvc)($|[^a-z])|(api|access|refresh|auth|session|reset).?(key|token)/'
    target: {drop: true}
  - name: email
    match: {type: [string, list], name: '/e.?mail/'}
    target: {trim: true, case: lower, redact: hash, tags: [pii]}
  - name: phone
    match: {type: [string, int64, list], name: '/phone|mobile|(^|[^a-z])fax($|[^a-z])/'}
    target: {trim: true, redact: hash, tags: [pii]}
  - name: official-number
    match: {type: [string, int32, int64], name: '/(^|[^a-z])ssn($|[^a-z])|social.?security|passport|(national|tax).?id/'}
    target: {trim: true, redact: hash, tags: [pii]}
  - name: account-number
    match: {type: [string, int64, decimal], name: '/card.?(no$|num)|credit.?card$|(^|[^a-z])iban($|[^a-z])|account.?num/'}
    target: {trim: true, redact: cover, keep_last: 4, tags: [pii]}
  # These are only tagged: whether they may be read is for you to decide.
  - name: person
    match: {name: '/(first|last|middle|full|given|family|sur).?name|birth|(^|[^a-z])dob($|[^a-z])|address|street/'}
    target: {tags: [pii], accept: [shadowed_rule]}
tests:
  - column: {name: password_hash, type: string}
    expect: {drop: true}
  - column: {name: EMail, type: string(200)}
    expect: {type: string(64), redact: hash, case: lower, tags: [pii]}
  - column: {name: email_verified, type: bool}
    expect: {type: bool, tags: []}
  - column: {name: card_number, type: string}
    values:
      - {in: "4111111111111111", out: "************1111"}
  - column: {name: FirstName, type: string}
    expect: {redact: none, tags: [pii]}
