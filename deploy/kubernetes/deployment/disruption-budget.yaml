apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: dogear
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: dogear}
