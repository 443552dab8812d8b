# Offsets with a total; two records have a bad date and are set aside.
schedule: 1m
limit: 200
key: id
types: {joined: timestamptz}
source:
  type: http
  url: DEMO_API/customers
  query: {skip: "{{start}}", take: "{{limit}}"}
  records: $.customers
  pagination: {type: offset, total: $.total}
