description: MySQL dates that are no dates, such as 0000-00-00 or 2023-07-00, become NULL
scope: {kinds: [mysql]}
rules:
  - name: zero-dates
    match: {type: [date, timestamp, timestamptz], when: "!primary_key"}
    target: {on_misfit: set_null}
tests:
  - column: {name: shipped, type: date, nullable: false}
    expect: {nullable: true, fidelity: lossy}
    values:
      - {in: 0000-00-00, is_null: true}
      - {in: 0001-01-01, out: 0001-01-01}
