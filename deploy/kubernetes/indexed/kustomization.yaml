# One test as an Indexed Job. It needs the claim graphspace-data, and no network.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [shards.yaml, merge.yaml]
images:
  - {name: graphspace, newName: localhost/graphspace, newTag: dev}
replacements:
  # The plan has as many shards as the Job has completions.
  - source: {kind: Job, name: graphspace-shards, fieldPath: spec.completions}
    targets:
      - select: {kind: Job, name: graphspace-shards}
        fieldPaths: [spec.template.spec.initContainers.0.args.1]
        options: {delimiter: "=", index: 1}
