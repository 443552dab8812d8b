# Page numbers; the API fails at page 7, and the next attempt goes on from there.
schedule: 30s
limit: 100
key: id
source:
  type: http
  url: DEMO_API/orders
  query: {page: "{{page}}"}
  records: $.orders
  pagination: {type: page, total: $.count}
  retries: 0 # or the failure would be over before you saw it
