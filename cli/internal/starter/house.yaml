# yaml-language-server: $schema=../.typejig/profile.schema.json
description: Our typing standards

# include: [snake-case]

# The first rule that matches a source column wins.
rules:
  - name: personal-data
    match: {name: ["*email*", "*phone*"]}
    target: {comment: Personal data}

  # - name: timestamps
  #   match: {type: string, name: ["*_at", "*_ts"]}
  #   target: {type: timestamp, mask: "yyyy-MM-dd HH:mm:ss"}

# "typejig test" runs these, with no database.
tests:
  - column: {name: email, type: string}
    expect: {comment: Personal data}
