# The site and two workers, on PostgreSQL and Redis. See docs/deployment.md.
x-xmlsearch: &xmlsearch
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://xmlsearch:${POSTGRES_PASSWORD:?choose one of letters and digits}@postgres/xmlsearch
    REDIS_URL: redis://redis:6379/0
    XMLSEARCH_URL: ${XMLSEARCH_URL:-}
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *xmlsearch
    command: serve --host 0.0.0.0 --no-worker
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *xmlsearch
    command: worker
    deploy:
      replicas: 2
    healthcheck:
      disable: true

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: xmlsearch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username xmlsearch
      interval: 2s
      retries: 30

  # It holds nothing that must be kept.
  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save ""

volumes:
  data:
  database:
