# All customers, into the table "stripe". Stripe cannot filter them by change, so each run reads all.
schedule: "0 1 * * *"
limit: 100
key: id
source:
  type: http
  url: ${STRIPE_URL:-https://api.stripe.com}/v1/customers
  auth: {type: bearer, token: "${STRIPE_KEY}"}
  query: {limit: "{{limit}}", starting_after: "{{cursor}}"}
  records: $.data
  pagination: {type: cursor, next: "$.data[-1].id", hasMore: $.has_more}
  rateLimit: 20/s
  responses: # the customer that the cursor names was deleted meanwhile
    - {status: 400, path: $.error.code, equals: resource_missing, then: restart}
