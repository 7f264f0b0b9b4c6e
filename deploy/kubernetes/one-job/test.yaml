apiVersion: v1
kind: Service
metadata:
  name: graphspace-test
spec:
  # Gossip must reach the pod itself, and before it is ready.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: graphspace, app.kubernetes.io/component: test}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: graphspace-test
spec:
  backoffLimit: 3
  podFailurePolicy:
    rules:
      # An eviction is not the test's fault, and bad input will not get better.
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
      - {action: FailJob, onExitCodes: {containerName: test, operator: In, values: [2]}}
  template:
    metadata:
      labels: {app.kubernetes.io/name: graphspace, app.kubernetes.io/component: test}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        # As a sidecar it is restarted if it dies, and stopped if the test fails.
        - name: coordinator
          image: graphspace
          restartPolicy: Always
          args:
            - coordinator
            - --once
            - --listen=127.0.0.1:7460
            - --advertise=$(POD_IP)
            - --state=/state
            - --log-format=json
          env:
            - {name: GRAPHSPACE_SECRET, valueFrom: {secretKeyRef: {name: graphspace, key: secret}}}
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
          lifecycle: {preStop: {sleep: {seconds: 5}}} # time to dismiss the workers
          resources: &resources
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
          volumeMounts: [{name: state, mountPath: /state}]
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      containers:
        - name: test
          image: graphspace
          args:
            - test
            - --coordinator=127.0.0.1:7460
            - --wait=5m
            - --json
            - /data/network.csv
            - --model=configuration
          env:
            - {name: GRAPHSPACE_SECRET, valueFrom: {secretKeyRef: {name: graphspace, key: secret}}}
          resources: *resources
          volumeMounts: [{name: data, mountPath: /data, readOnly: true}]
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      volumes:
        - {name: state, emptyDir: {}}
        - {name: data, persistentVolumeClaim: {claimName: graphspace-data}}
