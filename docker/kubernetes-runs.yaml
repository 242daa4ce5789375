# Stored runs: one replica, with a volume and a token. Make the token first:
#   kubectl create secret generic cutline --from-literal=token="$(openssl rand -hex 32)"
apiVersion: v1
kind: Service
metadata:
  name: cutline-runs
spec:
  selector: {app.kubernetes.io/name: cutline-runs}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cutline-runs
spec:
  replicas: 1 # a second would hold other batches of the same runs
  serviceName: cutline-runs
  selector:
    matchLabels: {app.kubernetes.io/name: cutline-runs}
  template:
    metadata:
      labels: {app.kubernetes.io/name: cutline-runs}
    spec:
      # A Service's variables, such as CUTLINE_PORT=tcp://..., would be read as settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 35 # the pause below, and then --drain-seconds
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch # leaves the stored files private
      containers:
        - name: cutline
          image: cutline:0.2.0 # as you pushed it to your registry
          env:
            - name: CUTLINE_TOKEN
              valueFrom:
                secretKeyRef: {name: cutline, key: token}
          ports:
            - {name: http, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          lifecycle:
            # Keeps serving until the Service has stopped sending requests here.
            preStop: {exec: {command: [sleep, "5"]}}
          resources: # cutline sets its threads and its memory budget from the limits
            requests: {cpu: "1", memory: 4Gi}
            limits: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: runs, mountPath: /var/lib/cutline}
  volumeClaimTemplates:
    - metadata:
        name: runs
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
