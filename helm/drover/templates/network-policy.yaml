{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "drover.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "drover.selector" . | nindent 6 }}
  policyTypes: [Ingress{{ if .Values.networkPolicy.egress }}, Egress{{ end }}]
  ingress:
    - ports:
        - port: http
      {{- with .Values.networkPolicy.apiFrom }}
      from:
        {{- toYaml . | nindent 8 }}
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: drover-test
              app.kubernetes.io/instance: {{ $.Release.Name | quote }}
      {{- end }}
    {{- /* The rule is left out if there are no peers, because a rule without peers would allow everyone. */}}
    {{- with .Values.networkPolicy.managementFrom }}
    - ports:
        - port: management
      from:
        {{- toYaml . | nindent 8 }}
    {{- end }}
  {{- with .Values.networkPolicy.egress }}
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
