# A cursor; halfway the API answers 429 and Dogear waits as long as it is told.
schedule: 1m
limit: 100
key: id
source:
  type: http
  url: DEMO_API/messages
  query: {cursor: "{{cursor}}"}
  records: $.messages
  pagination: {type: cursor, next: $.next}
