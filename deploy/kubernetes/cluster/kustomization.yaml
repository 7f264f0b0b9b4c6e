# A standing cluster. It needs the secret graphspace, and a default storage class.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [coordinator.yaml, workers.yaml]
images:
  - {name: graphspace, newName: localhost/graphspace, newTag: dev}
