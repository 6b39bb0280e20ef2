# A team's server. docs/running.md says what goes into .env; nothing secret has a default.

x-ortolan: &ortolan
  build:
    context: .
    args:
      EXTRAS: ${ORTOLAN_EXTRAS:-ja,ko}
  init: true
  restart: unless-stopped
  environment:
    ORTOLAN_URL: https://${ORTOLAN_DOMAIN:?Set ORTOLAN_DOMAIN in .env}
    ORTOLAN_SECRET_KEY: ${ORTOLAN_SECRET_KEY:?Set ORTOLAN_SECRET_KEY in .env}
    DATABASE_URL: postgres://ortolan:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres:5432/ortolan
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@redis:6379/0
    # Only the proxy can reach the web server.
    ORTOLAN_PROXY: "*"
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
    ORTOLAN_LOG_LEVEL: ${ORTOLAN_LOG_LEVEL:-INFO}
    ORTOLAN_COMET: ${ORTOLAN_COMET:-}
    ORTOLAN_EMBEDDINGS: ${ORTOLAN_EMBEDDINGS:-}
    ORTOLAN_METRICS: ${ORTOLAN_METRICS:-}
    ORTOLAN_JUDGE_URL: ${ORTOLAN_JUDGE_URL:-}
    ORTOLAN_JUDGE_MODEL: ${ORTOLAN_JUDGE_MODEL:-}
    ORTOLAN_JUDGE_KEY: ${ORTOLAN_JUDGE_KEY:-}
    ORTOLAN_JUDGE_CAP: ${ORTOLAN_JUDGE_CAP:-}
    ORTOLAN_JUDGE_PARALLEL: ${ORTOLAN_JUDGE_PARALLEL:-}
    ORTOLAN_JUDGE_TIMEOUT: ${ORTOLAN_JUDGE_TIMEOUT:-}
    ORTOLAN_JUDGE_OPTIONS: ${ORTOLAN_JUDGE_OPTIONS:-}
  volumes:
    - data:/data
  depends_on:
    migrate:
      condition: service_completed_successfully
  logging: &logging
    driver: local

services:
  migrate:
    <<: *ortolan
    command: [ortolan, migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *ortolan
    command: [ortolan, web, --host, 0.0.0.0, --port, "8000", --processes, "${ORTOLAN_WEB_PROCESSES:-2}"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *ortolan
    command: [ortolan, worker, --concurrency, "${ORTOLAN_WORKERS:-2}"]
    # A job may wait, and a save should not.
    cpu_shares: 64
    healthcheck:
      test: [CMD, ortolan, status, --here, worker]
      interval: 60s
      timeout: 20s
      start_period: 30s

  scheduler:
    <<: *ortolan
    command: [ortolan, scheduler]
    healthcheck:
      test: [CMD, ortolan, status, --here, scheduler]
      interval: 60s
      timeout: 20s
      start_period: 30s

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: ortolan
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which is closed while the image sets the database up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, ortolan]
      interval: 5s
      start_period: 60s
    logging: *logging

  # It keeps nothing, since the queue itself is in the database.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", -e, ping]
      interval: 15s
    logging: *logging

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: [caddy, run, --config, /etc/caddy/Caddyfile, --adapter, caddyfile]
    environment:
      ORTOLAN_DOMAIN: ${ORTOLAN_DOMAIN:?Set ORTOLAN_DOMAIN in .env}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on:
      web:
        condition: service_healthy
    logging: *logging

volumes:
  data:
  postgres:
  certificates:
