# One tick every five minutes. It needs the ConfigMap dogear-pipelines and the Secret dogear: see ../example.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - cronjob.yaml
# The component keeps these pods out of the Service when both bases are used.
labels:
  - includeTemplates: true
    pairs:
      app.kubernetes.io/name: dogear
      app.kubernetes.io/component: tick
