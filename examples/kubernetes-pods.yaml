# A cluster's pods, read from inside it, into the table "kubernetes_pods". The pod's service
# account must be allowed to list them.
schedule: 15m
limit: 500
key: uid
source:
  type: http
  url: ${KUBERNETES_URL:-https://kubernetes.default.svc}/api/v1/pods
  auth:
    type: bearer
    tokenFile: ${KUBERNETES_ACCOUNT:-/var/run/secrets/kubernetes.io/serviceaccount}/token
  tls:
    ca: ${KUBERNETES_ACCOUNT:-/var/run/secrets/kubernetes.io/serviceaccount}/ca.crt
  query: {limit: "{{limit}}", continue: "{{cursor}}"}
  records: $.items
  pagination: {type: cursor, next: $.metadata.continue}
  responses: # a continue token lasts 5 to 15 minutes
    - {status: 410, then: restart}
columns:
  uid: $.metadata.uid
  namespace: $.metadata.namespace
  name: $.metadata.name
  node: $.spec.nodeName
  phase: $.status.phase
