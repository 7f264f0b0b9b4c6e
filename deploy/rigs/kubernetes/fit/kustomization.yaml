# Fits the shipped manifests to with-kubernetes. It leaves every command line as it is.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Job|Deployment|StatefulSet}
    patch: |
      - {op: add, path: /spec/template/spec/hostNetwork, value: true}
      - {op: add, path: /spec/template/spec/tolerations, value: [{operator: Exists}]}
      - {op: add, path: /spec/template/spec/hostAliases, value: [{ip: 192.0.2.1, hostnames: [graphspace, graphspace-test]}]}
      - {op: remove, path: /spec/template/spec/containers/0/resources}
  - target: {kind: Job, name: graphspace-shards|graphspace-test}
    patch: |
      - {op: remove, path: /spec/template/spec/initContainers/0/resources}
  # Pods share the node's ports.
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/replicas, value: 1}
