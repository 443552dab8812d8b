# Link headers, as GitHub sends them.
schedule: 2m
limit: 100
key: id
source:
  type: http
  url: DEMO_API/tickets
  auth: {type: bearer, token: not-a-real-token}
  pagination: {type: link}
