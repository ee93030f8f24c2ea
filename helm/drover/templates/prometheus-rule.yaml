{{- if .Values.prometheusRule.enabled }}
{{- $release := printf "namespace=%q, job=\"%s-management\"" .Release.Namespace (include "drover.name" .) }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "drover.metadata" . | nindent 2 }}
    {{- with .Values.prometheusRule.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- .Files.Get "files/alerts.yaml" | replace "job=\"drover\"" $release | nindent 2 }}
{{- end }}
