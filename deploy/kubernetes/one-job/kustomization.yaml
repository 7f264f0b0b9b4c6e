# A cluster for one test, which then ends by itself. It needs the secret
# graphspace and the claim graphspace-data.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [test.yaml, workers.yaml]
images:
  - {name: graphspace, newName: localhost/graphspace, newTag: dev}
