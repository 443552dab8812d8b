# LIMIT and OFFSET inside the query text, 500 accounts a tick. Salesforce refuses an offset above
# 2,000, and the run then fails with its words; for larger objects see salesforce.yaml.
schedule: "0 1 * * *"
limit: 500
key: Id
source:
  type: http
  url: ${SALESFORCE_URL}/services/data/v65.0/query
  auth:
    type: oauth2
    tokenUrl: ${SALESFORCE_URL}/services/oauth2/token
    clientId: ${SALESFORCE_CLIENT_ID}
    clientSecret: ${SALESFORCE_CLIENT_SECRET}
  query: {q: "SELECT Id, Name FROM Account ORDER BY Id LIMIT {{limit}} OFFSET {{start}}"}
  records: $.records
  pagination: {type: offset}
columns: [Id, Name]
