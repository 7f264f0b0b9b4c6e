apiVersion: apps/v1
kind: Deployment
metadata:
  name: graphspace-worker
spec:
  replicas: 4
  selector:
    matchLabels: &labels {app.kubernetes.io/name: graphspace, app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: *labels
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "7463"}
    spec:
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
            - --join=graphspace:7461
            - --http=0.0.0.0:7463
            - --log-format=json
          env:
            - {name: GRAPHSPACE_SECRET, valueFrom: {secretKeyRef: {name: graphspace, key: secret}}}
          ports: [{name: http, containerPort: 7463}]
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /readyz, port: http}, timeoutSeconds: 5}
          # A worker takes its threads and its memory from these limits.
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
