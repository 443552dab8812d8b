# Offsets with a total; two records have a date that is none.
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
