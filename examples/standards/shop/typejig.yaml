version: 1
profile_paths: [../profiles]
default_profiles: [house, money]
required_profiles: [pii]
sources:
  shop: {url: data/*.csv}
exports:
  - source: shop
    tables:
      users: {primary_key: [UserID]}
      orders:
        primary_key: [OrderID]
        columns:
          Amount: {waive: [no-float-money], reason: it counts items}
