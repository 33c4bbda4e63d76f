description: Names of more than 63 characters are cut, and end in a hash that keeps them distinct
rules:
  - name: long-names
    match: {when: len(name) > 63}
    target: {rename: '{{ regexFind `(?s)^.{54}` .Name }}_{{ .Name | sha256sum | trunc 8 }}'}
tests:
  - column: {name: the_amount_that_the_customer_still_owed_at_the_end_of_the_last_quarter, type: int32}
    expect: {rename: the_amount_that_the_customer_still_owed_at_the_end_of__3d96d449}
