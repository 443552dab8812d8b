schedule: 1h
key: id
source:
  type: http
  url: https://api.example.com/orders
  auth: {type: bearer, token: "${ORDERS_TOKEN}"}
  query: {offset: "{{start}}", limit: "{{limit}}"}
  records: $.orders
  pagination: {type: offset}
