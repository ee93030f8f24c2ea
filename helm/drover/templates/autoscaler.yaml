{{- if .Values.autoscaling.enabled }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "drover.metadata" . | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: StatefulSet
    name: {{ include "drover.name" . }}
  minReplicas: {{ .Values.autoscaling.minReplicas }}
  maxReplicas: {{ .Values.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: {{ .Values.autoscaling.cpuPercent }}
  behavior:
    # A new JVM is busy compiling, which must not be mistaken for load.
    scaleUp:
      stabilizationWindowSeconds: 60
    # Replicas shut down one at a time.
    scaleDown:
      policies:
        - type: Pods
          value: 1
          periodSeconds: {{ min 1800 (include "drover.graceSeconds" .) }}
{{- end }}
