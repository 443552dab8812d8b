# Dogear as a service. It needs the ConfigMap dogear-pipelines and the Secret dogear: see ../example.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: dogear
      app.kubernetes.io/component: service
