description: Names, times and text sizes for every feed
include: [snake-case]
scope: {kinds: [file]}
rules:
  - name: local-times
    match: {type: string, name: "* At"}
    target: {type: timestamptz, mask: "dd/MM/yyyy HH:mm", time_zone: Europe/Lisbon}
  - name: unsized-text
    match: {type: string, length_absent: true}
    target: {length: 200}
tests:
  - column: {name: Placed At, type: string}
    expect: {rename: placed_at, type: timestamptz}
    values:
      - {in: "01/07/2024 09:30", out: "2024-07-01T08:30:00Z"}
