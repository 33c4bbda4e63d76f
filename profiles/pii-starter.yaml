description: A start on personal data, by column name; copy it, and check it with typejig coverage
rules:
  # A flag, a time or a count, such as email_verified or password_attempts, is no personal data.
  # Any other type is: a file's PIN is inferred as a number, and one odd row makes a column json.
  - name: credentials
    match:
      when: &personal 'type not in ["bool", "date", "time", "timestamp", "timestamptz"] && !(name matches "(?i)(attempts|_count|verified|confirmed)$")'
      name: '/passw(or)?d|secret|(^|[^a-z])(pwd|salt|cvv|cvc)($|[^a-z])|(api|access|refresh|auth|session|reset).?(key|token)/'
    target: {drop: true}
  - name: email
    match: {when: *personal, name: '/e.?mail/'}
    target: {type: string, trim: true, case: lower, redact: hash, tags: [pii]}
  - name: phone
    match: {when: *personal, name: '/phone|mobile|(^|[^a-z])fax($|[^a-z])/'}
    target: {type: string, trim: true, redact: hash, tags: [pii]}
  - name: official-number
    match: {when: *personal, name: '/(^|[^a-z])ssn($|[^a-z])|social.?security|passport|(national|tax).?id/'}
    target: {type: string, trim: true, redact: hash, tags: [pii]}
  - name: account-number
    match: {when: *personal, name: '/card.?(no$|num)|credit.?card$|(^|[^a-z])iban($|[^a-z])|account.?num/'}
    target: {type: string, trim: true, redact: cover, keep_last: 4, tags: [pii]}
  # These are only tagged: whether they may be read is for you to decide.
  - name: person
    match: {name: '/(first|last|middle|full|given|family|sur).?name|birth|(^|[^a-z])dob($|[^a-z])|address|street/'}
    target: {tags: [pii], accept: [shadowed_rule]}
tests:
  - column: {name: cvv, type: int64}
    expect: {drop: true}
  - column: {name: phone, type: json}
    expect: {redact: hash}
  - column: {name: password_attempts, type: int32}
    expect: {type: int32}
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
