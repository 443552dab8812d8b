# All accounts, into the table "salesforce". SALESFORCE_URL is your org's My Domain address, and
# the connected app must allow the client credentials flow.
schedule: "0 1 * * *"
key: Id
source:
  type: http
  url: ${SALESFORCE_URL}/services/data/v65.0/query
  auth:
    type: oauth2
    tokenUrl: ${SALESFORCE_URL}/services/oauth2/token
    clientId: ${SALESFORCE_CLIENT_ID}
    clientSecret: ${SALESFORCE_CLIENT_SECRET}
  query: {q: "SELECT Id, Name FROM Account"}
  records: $.records
  pagination: {type: link, next: $.nextRecordsUrl, total: $.totalSize}
  responses:
    - {path: "$[0].errorCode", equals: INVALID_QUERY_LOCATOR, then: restart}
    # The daily allowance is used up.
    - {status: 403, path: "$[0].errorCode", equals: REQUEST_LIMIT_EXCEEDED, then: retry, wait: 1h}
columns: [Id, Name]
