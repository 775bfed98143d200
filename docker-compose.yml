# docker compose up                      one container, with SQLite
# docker compose --profile postgres up   with PostgreSQL and two more workers
#
# Settings go in a file named .env beside this one. The profile needs POSTGRES_PASSWORD there.
name: aboutness

x-aboutness: &aboutness
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data"]
  env_file: [{ path: .env, required: false }]
  environment:
    ABOUTNESS_DATA: /data
    # The operator's own database, or the profile's once it has a password. Empty means SQLite.
    ABOUTNESS_DATABASE_URL: ${ABOUTNESS_DATABASE_URL:-${POSTGRES_PASSWORD:+postgresql://aboutness@postgres/aboutness}}
    PGPASSWORD: ${PGPASSWORD:-${POSTGRES_PASSWORD:-}}
  depends_on:
    postgres: { condition: service_healthy, required: false }

services:
  aboutness:
    <<: *aboutness
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *aboutness
    profiles: [postgres]
    command: [worker]
    healthcheck: { disable: true }
    deploy: { replicas: 2 }

  postgres:
    image: postgres:15
    profiles: [postgres]
    restart: unless-stopped
    environment:
      POSTGRES_USER: aboutness
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, aboutness]
      interval: 5s
      retries: 20

volumes:
  data:
  postgres:
