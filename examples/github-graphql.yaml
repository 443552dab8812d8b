# A repository's pull requests through GraphQL, into the table "github_graphql".
schedule: "0 1 * * *"
limit: 100
key: id
source:
  type: http
  url: ${GITHUB_URL:-https://api.github.com}/graphql
  auth: {type: bearer, token: "${GITHUB_TOKEN}"}
  body:
    query: |
      query($owner: String!, $name: String!, $first: Int!, $after: String) {
        repository(owner: $owner, name: $name) {
          pullRequests(first: $first, after: $after) {
            nodes { id number title state updatedAt }
            pageInfo { endCursor hasNextPage }
          }
        }
      }
    variables: {owner: "${GITHUB_OWNER}", name: "${GITHUB_NAME}", first: "{{limit}}", after: "{{cursor}}"}
  records: $.data.repository.pullRequests.nodes
  pagination:
    type: cursor
    next: $.data.repository.pullRequests.pageInfo.endCursor
    hasMore: $.data.repository.pullRequests.pageInfo.hasNextPage # the last page has a cursor too
  responses: # errors come with status 200, beside partial data
    - {path: "$.errors[0].type", equals: RATE_LIMITED, then: retry}
    - {status: 200, path: $.errors, then: fail}
