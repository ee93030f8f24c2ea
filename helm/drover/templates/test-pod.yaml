apiVersion: v1
kind: Pod
metadata:
  name: {{ include "drover.name" . }}-test
  namespace: {{ .Release.Namespace | quote }}
  # The pod must not have the gateway's labels, because the Service would then send calls to it.
  labels:
    app.kubernetes.io/name: drover-test
    app.kubernetes.io/instance: {{ .Release.Name | quote }}
  annotations:
    helm.sh/hook: test
spec:
  {{- include "drover.podSettings" . | nindent 2 }}
  restartPolicy: Never
  activeDeadlineSeconds: 120
  containers:
    - name: test
      # The test uses Drover's own image and bash's sockets, so that there is no second image to mirror. It calls no
      # provider.
      {{- include "drover.image" . | nindent 6 }}
      command:
        - bash
        - -ec
        - |
          exec 3<>"/dev/tcp/$SERVICE/$PORT"
          printf 'GET %s/v1/models HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n\r\n' "$BASE_PATH" "$SERVICE" "$DROVER_ADMIN_KEY" >&3
          read -r -t 20 _ status _ <&3
          echo "GET /v1/models with the admin key: $status"
          test "$status" = 200
      env:
        - name: SERVICE
          value: {{ include "drover.name" . }}
        - name: BASE_PATH
          value: {{ include "drover.basePath" . | quote }}
        - name: PORT
          value: {{ .Values.service.port | quote }}
        {{- include "drover.adminKeyVariable" . | nindent 8 }}
      resources:
        requests: {cpu: 10m, memory: 32Mi}
        limits: {cpu: 100m, memory: 32Mi}
      securityContext:
        {{- toYaml .Values.securityContext | nindent 8 }}
