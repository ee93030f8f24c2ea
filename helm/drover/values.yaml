# Built from the Dockerfile and pushed by you. The tag defaults to the chart's appVersion.
image:
  repository: drover
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Above 1, config.drover needs both database-url and redis-url.
replicaCount: 1

# A Secret that you make. Each entry becomes an environment variable, for ${NAME} in the config. With no providers in
# the config, OPENAI_API_KEY, ANTHROPIC_API_KEY, GEMINI_API_KEY and DEEPSEEK_API_KEY each add one. "" mounts none.
existingSecret: drover-keys

# Drover's configuration file, as docs/configuration.md describes it. It is stored in a ConfigMap, so write secrets as
# ${NAME}, or as ${file:/path} for a Secret in extraVolumes. The chart sets admin-key, data-dir and the ports.
config:
  drover:
    # How long open calls may run on when a pod is stopped, in whole s, m or h. The grace period follows it.
    drain-timeout: 5m
    # database-url: jdbc:postgresql://postgres/drover?user=drover&password=${PGPASSWORD}
    # redis-url: redis://:${REDIS_PASSWORD}@redis:6379

# With no existingSecret, the chart makes a key at install and keeps it over upgrades. Tools that render the chart
# without a cluster, as Argo CD does, would make a new one each time, and need existingSecret.
adminKey:
  existingSecret: ""
  key: admin-key

# One volume for each replica. Kubernetes does not let these change after the install.
persistence:
  size: 10Gi
  storageClass: ""

# Set it in the upgrade that first gives a lone replica a database-url, to bring its keys and ledger along.
moveToPostgres: false

# How long a pod that is told to stop goes on taking calls, while proxies learn that it is leaving.
preStopSeconds: 10

# The heap is half of the memory limit.
resources:
  requests:
    cpu: 500m
    memory: 1Gi
  limits:
    memory: 1Gi

# The API, /admin and /ui. The management port has a headless Service of its own.
service:
  type: ClusterIP
  port: 8080
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  # Prefixes. [/v1, /v1beta] keeps /admin and /ui inside the cluster.
  paths: [/]
  # For ingress-nginx: pass each event on at once, outwait total-timeout, and leave the size limit to Drover.
  annotations:
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "960"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "960"
    nginx.ingress.kubernetes.io/proxy-body-size: "0"

# Replaces replicaCount, and needs both stores too.
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 6
  # Of resources.requests.cpu.
  cpuPercent: 70

# Made only where there can be several replicas, since a budget cannot keep a lone one up.
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

networkPolicy:
  enabled: false
  # NetworkPolicy peers that may reach the API. Empty lets all in.
  apiFrom: []
  # Peers that may reach the management port, which takes no key. Empty lets none in.
  managementFrom:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: monitoring
  # Egress rules, to which DNS is added. Empty leaves egress open.
  egress: []

# These two need the Prometheus Operator. Give them the labels by which your Prometheus selects.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# A ConfigMap, labelled for Grafana's dashboard sidecar.
grafanaDashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

# In the form of a pod's spec: for a password in another Secret, a private CA or JAVA_TOOL_OPTIONS.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
# Empty prefers a node for each replica.
affinity: {}
