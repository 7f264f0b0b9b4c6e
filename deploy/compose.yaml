# A standing cluster on one machine, with the image that deploy/Dockerfile builds.
#   GRAPHSPACE_SECRET=$(cat secret) docker compose -f deploy/compose.yaml up --scale worker=4
name: graphspace

x-node: &node
  image: localhost/graphspace:dev
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  cap_drop: [ALL]
  environment:
    GRAPHSPACE_SECRET: ${GRAPHSPACE_SECRET:?make one with graphspace secret new}

services:
  coordinator:
    <<: *node
    command: coordinator --advertise coordinator --http 0.0.0.0:7462 --state /data
    ports: ["127.0.0.1:7460:7460", "127.0.0.1:7462:7462"]
    volumes: ["state:/data"]
  worker:
    <<: *node
    command: worker --join coordinator:7461
    cpus: 2
    mem_limit: 2g

volumes:
  state:
