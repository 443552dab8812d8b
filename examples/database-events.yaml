# Reads a query by offset and posts each row as an event. A chat webhook hears of the end of each
# run, and of failures.
schedule: "0 1 * * *"
limit: 500
source:
  type: sql
  url: ${SOURCE_DB_URL}
  query: SELECT * FROM customers ORDER BY id LIMIT {{limit}} OFFSET {{start}}
sink:
  type: http
  url: ${EVENTS_URL}
  per: record
notify:
  url: ${WEBHOOK_URL}
  on: [error, finished]
