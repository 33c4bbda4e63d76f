description: Personal data is hidden
rules:
  - name: email
    match: {name: "*mail*"}
    target: {trim: true, case: lower, redact: hash, tags: [pii]}
  - name: cards
    match: {name: ["*card*", "*iban*"]}
    target: {redact: cover, keep_last: 4, tags: [pii]}
  - name: passwords
    match: {name: "*password*"}
    target: {drop: true}
require:
  - name: pii-is-redacted
    match: {when: '"pii" in tags'}
    assert: redact != ""
    message: a column tagged pii is redacted
tests:
  - column: {name: Card Number, type: string}
    values:
      - {in: "4000123412345678", out: "************5678"}
  - column: {name: EMail, type: string}
    expect: {type: string(64), redact: hash}
  - column: {name: nickname, type: string}
    override: {tags: [pii]}
    expect: {breaks: [pii-is-redacted]}
