apiVersion: v2
name: drover
description: "A self-hosted LLM gateway: one URL and one key in front of every provider."
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
