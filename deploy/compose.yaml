# Airflow with Celery workers. No container engine has run this file: see docs/airflow.md.
name: chartmine

x-airflow: &airflow
  build: { context: .., dockerfile: deploy/Dockerfile }
  # It holds the secrets below, and chartmine's settings.
  env_file: .env
  environment:
    CHARTMINE_LAKE: ${CHARTMINE_LAKE:-/lake}
    AIRFLOW__CORE__EXECUTOR: CeleryExecutor
    AIRFLOW__CORE__LOAD_EXAMPLES: "false"
    AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: "false"
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__CORE__FERNET_KEY: ${FERNET_KEY:?see docs/airflow.md}
    AIRFLOW__API_AUTH__JWT_SECRET: ${JWT_SECRET:?see docs/airflow.md}
    AIRFLOW__API__BASE_URL: http://localhost:8080
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg2://airflow:${POSTGRES_PASSWORD}@postgres/airflow
    AIRFLOW__CELERY__RESULT_BACKEND: db+postgresql+psycopg2://airflow:${POSTGRES_PASSWORD}@postgres/airflow
    AIRFLOW__CELERY__BROKER_URL: redis://redis:6379/0
    # Redis hands a task out again after this many seconds, and the longest may take 48 hours.
    AIRFLOW__CELERY_BROKER_TRANSPORT_OPTIONS__VISIBILITY_TIMEOUT: "180000"
  volumes: [airflow:/airflow, lake:/lake, cache:/home/airflow/.cache]
  init: true
  restart: unless-stopped
  depends_on:
    setup: { condition: service_completed_successfully }

services:
  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: airflow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/airflow.md}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck: { test: [CMD, pg_isready, -h, localhost, -U, airflow], interval: 5s, retries: 12 }
    restart: unless-stopped

  redis:
    image: redis:7.0
    healthcheck: { test: [CMD, redis-cli, ping], interval: 5s, retries: 12 }
    restart: unless-stopped

  setup:
    <<: *airflow
    command: [sh, -c, airflow db migrate && chartmine airflow --install]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  api-server:
    <<: *airflow
    command: [airflow, api-server]
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/api/v2/monitor/health')"]
      interval: 10s
      start_period: 2m

  dag-processor:
    <<: *airflow
    command: [airflow, dag-processor]

  scheduler:
    <<: *airflow
    command: [airflow, scheduler]

  worker:
    <<: *airflow
    # The workers share Airflow's home, so each keeps its pid file elsewhere.
    command: [sh, -c, rm -f /tmp/worker.pid && exec airflow celery worker --concurrency 2 --pid /tmp/worker.pid]
    deploy: { replicas: 2 }
    # A task that started before the API server would use up a try.
    depends_on:
      api-server: { condition: service_healthy }

volumes:
  airflow:
  cache:
  lake:
  postgres:
