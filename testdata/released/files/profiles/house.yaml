description: Times in Lisbon, and money in euros
include: [snake-case]
scope: {kinds: [file]}
rules:
  - name: timestamps
    match: {type: string, name: "* at"}
    target: {type: timestamptz, mask: "dd/MM/yyyy HH:mm", time_zone: Europe/Lisbon}
  - name: money
    match: {name: total}
    target: {type: "decimal(12,2)", locale: en-IE, currency_symbol: "€"}
tests:
  - column: {name: Placed At, type: string}
    expect: {rename: placed_at, type: timestamptz}
    values: [{in: "01/07/2024 09:30", out: "2024-07-01T08:30:00Z"}]
