description: Column names in snake_case
rules:
  - name: names
    match: {name: "*"}
    target: {rename: "{{ .Name | snakecase }}"}
tests:
  - column: {name: InvoiceLineId, type: int32}
    expect: {rename: invoice_line_id}
  - column: {name: Unit Cost, type: int32}
    expect: {rename: unit_cost}
