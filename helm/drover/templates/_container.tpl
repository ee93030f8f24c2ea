{{/* What any container needs that runs Drover on a replica's volume. */}}
{{- define "drover.container" -}}
{{ include "drover.image" . }}
env:
  - name: DROVER_CONFIG
    value: /etc/drover/drover.yaml
  - name: DROVER_DATA_DIR
    value: /var/lib/drover
  # Variables come before the file, so nothing in it can move a port from under the Services.
  - name: SERVER_PORT
    value: "8080"
  - name: MANAGEMENT_SERVER_PORT
    value: "8081"
  {{- include "drover.adminKeyVariable" . | nindent 2 }}
  {{- with .Values.extraEnv }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- with .Values.existingSecret }}
envFrom:
  - secretRef:
      name: {{ . | quote }}
{{- end }}
# A fault in the configuration then shows in kubectl describe.
terminationMessagePolicy: FallbackToLogsOnError
resources:
  {{- toYaml .Values.resources | nindent 2 }}
securityContext:
  {{- toYaml .Values.securityContext | nindent 2 }}
volumeMounts:
  # The whole folder: a subPath would never see a changed file.
  - name: config
    mountPath: /etc/drover
    readOnly: true
  - name: data
    mountPath: /var/lib/drover
  - name: tmp
    mountPath: /tmp
  {{- with .Values.extraVolumeMounts }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}
