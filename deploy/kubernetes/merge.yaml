# Merges the shards once their job has ended. It fails if a game is missing, and its log says which.
apiVersion: batch/v1
kind: Job
metadata:
  name: matchhall-merge
spec:
  backoffLimit: 0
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
        - name: merge
          # The same as in shards.yaml.
          image: registry.example.org/matchhall:0.1.0
          workingDir: /event
          volumeMounts:
            - { name: event, mountPath: /event }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          resources:
            requests: { cpu: "1", memory: 1Gi }
          command:
            - sh
            - -c
            - matchhall merge shard-*/ --data merged && matchhall report --data merged
