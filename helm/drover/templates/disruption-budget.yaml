{{- if and .Values.podDisruptionBudget.enabled (gt (int (include "drover.maxReplicas" .)) 1) }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "drover.metadata" . | nindent 2 }}
spec:
  maxUnavailable: {{ .Values.podDisruptionBudget.maxUnavailable }}
  selector:
    matchLabels:
      {{- include "drover.selector" . | nindent 6 }}
{{- end }}
