apiVersion: batch/v1
kind: Job
metadata:
  name: graphspace-merge
spec:
  # One Job cannot wait for another: resume this when graphspace-shards is complete.
  suspend: true
  backoffLimit: 0
  template:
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
        - name: merge
          image: graphspace
          args: [merge, /data/job, --json]
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          volumeMounts: [{name: data, mountPath: /data}]
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: graphspace-data}}
