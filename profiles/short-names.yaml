description: Names of more than 63 characters are cut, and end in a hash that keeps them distinct
match_on: effective
rules:
  - name: long-names
    match: {when: len(name) > 63}
    target: {rename: "{{ .Name | shorten 63 }}"}
tests:
  - column: {name: the_amount_that_the_customer_still_owed_at_the_end_of_the_last_quarter, type: int32}
    expect: {rename: the_amount_that_the_customer_still_owed_at_the_end_of__3d96d449}
