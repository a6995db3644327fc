# Plays an event with a pod for each shard. A pod that replaces a lost one resumes its shard.
apiVersion: batch/v1
kind: Job
metadata:
  name: matchhall-shards
spec:
  completionMode: Indexed
  # The number of shards, which the command below names again.
  completions: 8
  parallelism: 8
  backoffLimitPerIndex: 5
  # Two pods must never have one shard's folder open.
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{ type: DisruptionTarget, status: "True" }]
      # Wrong usage or an unusable input file, which no retry mends.
      - action: FailJob
        onExitCodes: { operator: In, values: [2] }
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      volumes:
        - name: event
          persistentVolumeClaim: { claimName: matchhall }
      containers:
        - name: shard
          # Built from deploy/Containerfile, with the runtimes that the agents need.
          image: registry.example.org/matchhall:0.1.0
          workingDir: /event
          volumeMounts:
            - { name: event, mountPath: /event }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          resources:
            requests: { cpu: "2", memory: 2Gi }
            limits: { cpu: "2", memory: 2Gi }
          command:
            - sh
            - -c
            - |
              shard=$((JOB_COMPLETION_INDEX + 1))
              exec matchhall local agents.txt 5 -b 9 -t 1 --shard "$shard/8" --data "shard-$shard"
