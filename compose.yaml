# Set SLOWPLAY_URL and POSTGRES_PASSWORD (letters and digits) in .env, and put a TLS proxy in front of port 8000.
# More workers: docker compose up -d --scale referee=2 --scale bots=2
x-slowplay: &slowplay
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    DATABASE_URL: postgres://slowplay:${POSTGRES_PASSWORD:?set it in .env}@postgres/slowplay
    REDIS_URL: redis://redis/0
    SLOWPLAY_LOG_FORMAT: ${SLOWPLAY_LOG_FORMAT:-json}
    # The host's proxy arrives from the bridge network; the port is published on the host's loopback only.
    SLOWPLAY_PROXIES: ${SLOWPLAY_PROXIES:-172.16.0.0/12,192.168.0.0/16}
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *slowplay
    command: web --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
  referee:
    <<: *slowplay
    command: worker --queues referee
  bots:
    <<: *slowplay
    command: worker --queues bots
  chores:
    <<: *slowplay
    command: worker --queues chores,mail,rebuilds,chat
  beat:
    <<: *slowplay
    command: beat
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: slowplay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U slowplay
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save ""

volumes:
  data:
  postgres:
