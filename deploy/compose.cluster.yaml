# Adds PostgreSQL and Redis to compose.yaml. The passwords go into URLs, so keep them to letters and digits.
services:
  sync:
    environment:
      WIREROOM_DATABASE: postgres://wireroom:${POSTGRES_PASSWORD:?}@postgres/wireroom
      WIREROOM_REDIS: redis://:${REDIS_PASSWORD:?}@redis
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: wireroom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql/data

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]

volumes:
  postgres:
