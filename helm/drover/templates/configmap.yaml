apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "drover.metadata" . | nindent 2 }}
data:
  drover.yaml: |
    {{- toYaml .Values.config | nindent 4 }}
