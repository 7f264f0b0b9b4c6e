apiVersion: batch/v1
kind: Job
metadata:
  name: graphspace-workers
spec:
  # With no completions, failed pods are replaced only until one has succeeded.
  parallelism: 4
  backoffLimit: 4
  podFailurePolicy:
    rules:
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
  template:
    metadata:
      labels: {app.kubernetes.io/name: graphspace, app.kubernetes.io/component: test-worker}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: graphspace
          args:
            - worker
            - --join=graphspace-test:7461
            - --wait=5m
            - --log-format=json
          env:
            - {name: GRAPHSPACE_SECRET, valueFrom: {secretKeyRef: {name: graphspace, key: secret}}}
          # A worker takes its threads and its memory from these limits.
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
