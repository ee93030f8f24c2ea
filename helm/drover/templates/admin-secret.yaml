{{- if not .Values.adminKey.existingSecret }}
{{- $name := include "drover.adminSecret" . }}
{{- $kept := lookup "v1" "Secret" .Release.Namespace $name | dig "data" .Values.adminKey.key "" }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "drover.labels" . | nindent 4 }}
data:
  {{ .Values.adminKey.key | quote }}: {{ $kept | default (printf "drv-%s" (randAlphaNum 43) | b64enc) }}
{{- end }}
