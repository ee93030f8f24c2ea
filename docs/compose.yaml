# One Drover on one host, with its keys and ledger in a volume. See reference/helm-chart.md.
name: drover

services:
  drover:
    build: ..
    restart: unless-stopped
    # The management port takes no key, so it is not published.
    ports:
      - 127.0.0.1:8080:8080
    # Each is passed on if your shell has it.
    environment:
      - OPENAI_API_KEY
      - ANTHROPIC_API_KEY
      - GEMINI_API_KEY
      - DEEPSEEK_API_KEY
      - CEREBRAS_API_KEY
      - COHERE_API_KEY
      - DASHSCOPE_API_KEY
      - FIREWORKS_API_KEY
      - GROQ_API_KEY
      - JINA_API_KEY
      - MINIMAX_API_KEY
      - MISTRAL_API_KEY
      - MOONSHOT_API_KEY
      - NVIDIA_API_KEY
      - OLLAMA_API_KEY
      - OPENROUTER_API_KEY
      - TOGETHER_API_KEY
      - VOYAGE_API_KEY
      - XAI_API_KEY
      - ZAI_API_KEY
      - ZHIPU_API_KEY
      - HF_TOKEN
      - AWS_BEARER_TOKEN_BEDROCK
      - AWS_REGION
      - DROVER_ADMIN_KEY
    volumes:
      - data:/var/lib/drover
      # Uploads wait here. In a tmpfs they would count against mem_limit.
      - /tmp
      # For a file of your own, mount the folder that holds drover.yaml. A file mounted alone misses most edits.
      # - ./config:/etc/drover:ro
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 1g
    # Each open call holds two sockets.
    ulimits:
      nofile: 65536
    # drain-timeout, and time to write the journal out.
    stop_grace_period: 5m15s

volumes:
  data:
