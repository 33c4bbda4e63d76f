sources:
  shop: {url: "${SHOP_URL}"}
exports:
  - source: shop
    tables:
      orders:
        columns: {customer: {rename: customer_id}}
