apiVersion: batch/v1
kind: Job
metadata:
  name: graphspace-shards
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 4
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      # An eviction is not the shard's fault, and bad input will not get better.
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
      - {action: FailJob, onExitCodes: {operator: In, values: [2]}}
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
      initContainers:
        # The first pod stores the job, and the others check that it is theirs.
        - name: plan
          image: graphspace
          args:
            - plan
            - --shards=8
            - --output=/data/job
            - /data/network.csv
            - --model=configuration
          resources: &resources
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi}
          volumeMounts: [{name: data, mountPath: /data}]
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      containers:
        - name: shard
          image: graphspace
          args: [shard, /data/job]
          resources: *resources
          volumeMounts: [{name: data, mountPath: /data}]
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: graphspace-data}}
