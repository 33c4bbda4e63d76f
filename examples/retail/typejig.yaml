# A made-up shop with three loosely typed feeds. From the repository's root:
#   go run . export -c examples/retail/typejig.yaml --type-report
version: 1
default_profiles: [house-style, money]
targets:
  duckdb: {if_exists: replace}

exports:
  - name: customers
    source: data/customers.csv
    columns:
      Postcode: {length: 10, accept: [narrowing]}
      Internal Notes: {drop: true}

  - name: orders
    source: data/orders.csv
    columns:
      Order No: {rename: order_id, nullable: false}
      Reference: {type: uuid}

  - name: events
    source: data/events.jsonl
    columns:
      payload: {type: json, comment: As the web shop sent it}
