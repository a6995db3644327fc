# Holds the entrants, each shard's data folder, and the merged one.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: matchhall
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 10Gi
