apiVersion: v1
kind: Service
metadata:
  name: graphspace
spec:
  # Gossip must reach the pod itself, and before it is ready.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: graphspace, app.kubernetes.io/component: coordinator}
  ports:
    - {name: grpc, port: 7460}
    - {name: http, port: 7462}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: graphspace-coordinator
spec:
  # A cluster has one coordinator. Its jobs are on the volume, and outlive it.
  replicas: 1
  serviceName: graphspace
  selector:
    matchLabels: &labels {app.kubernetes.io/name: graphspace, app.kubernetes.io/component: coordinator}
  template:
    metadata:
      labels: *labels
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "7462"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
        fsGroup: 65532
      containers:
        - name: coordinator
          image: graphspace
          args:
            - coordinator
            - --http=0.0.0.0:7462
            - --advertise=$(POD_IP)
            - --state=/state
            - --log-format=json
          env:
            - {name: GRAPHSPACE_SECRET, valueFrom: {secretKeyRef: {name: graphspace, key: secret}}}
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
          ports:
            - {name: grpc, containerPort: 7460}
            - {name: gossip-tcp, containerPort: 7461}
            - {name: gossip-udp, containerPort: 7461, protocol: UDP}
            - {name: http, containerPort: 7462}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 150}
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /readyz, port: http}, timeoutSeconds: 5}
          resources:
            requests: {cpu: "1", memory: 4Gi}
            limits: {memory: 4Gi}
          volumeMounts: [{name: state, mountPath: /state}]
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
  volumeClaimTemplates:
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 40Gi}} # above --state-limit
