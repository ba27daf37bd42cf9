# Untested: the syntax is validated, but this has never been started. See docs/operate/deployment.md.
name: kx

x-kx: &kx
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  environment:
    KX_PUBLIC_URL: ${KX_PUBLIC_URL:?such as https://kx.example.org}
    DATABASE_URL: postgres://kx:${POSTGRES_PASSWORD:?of letters and digits}@postgres/kx
    REDIS_URL: redis://redis:6379/0
  volumes:
    - data:/data
    - cache:/cache
    - backups:/backups
  depends_on: &stores
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  proxy:
    image: caddy:2
    command: [caddy, reverse-proxy, --from, "${KX_PUBLIC_URL}", --to, "127.0.0.1:8000"]
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data

  web:
    <<: *kx
    command: [serve, --no-demo]
    # KX believes X-Forwarded-For only from its own address, so it shares the proxy's and listens on loopback.
    network_mode: service:proxy
    depends_on:
      <<: *stores
      proxy:
        condition: service_started
        restart: true
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 1m

  worker:
    <<: *kx
    command: [worker]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: kx
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP: while the database is first being made, the server answers only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, kx]
      interval: 5s
      retries: 24

  redis:
    image: redis:7
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  backups:
  cache:
  certificates:
  data:
  database:
