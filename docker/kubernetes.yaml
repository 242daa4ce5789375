# Stateless evaluation on any number of replicas. Runs are off, because each replica would hold
# only a part of a run; kubernetes-runs.yaml serves them.
apiVersion: v1
kind: Service
metadata:
  name: cutline
spec:
  selector: {app.kubernetes.io/name: cutline}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cutline
spec:
  replicas: 3
  selector:
    matchLabels: {app.kubernetes.io/name: cutline}
  template:
    metadata:
      labels: {app.kubernetes.io/name: cutline}
    spec:
      # A Service's variables, such as CUTLINE_PORT=tcp://..., would be read as settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 35 # the pause below, and then --drain-seconds
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: cutline
          image: cutline:0.2.0 # as you pushed it to your registry
          env:
            - {name: CUTLINE_RUNS, value: "off"}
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
