# docker compose -f deploy/compose.yaml up --build --detach

services:
  matchhall:
    build:
      context: ..
      dockerfile: deploy/Containerfile
    ports:
      - "1235:1235"
      - "127.0.0.1:8080:8080"
    volumes:
      - data:/data
      # The folder with your club.toml, and its roster and graphs.
      - ${MATCHHALL_CONFIG:-../examples}:/etc/matchhall:ro
    environment:
      # The zone of the start times in club.toml.
      TZ: ${TZ:-UTC}
    restart: unless-stopped
    stop_grace_period: 5m
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 65536

volumes:
  data:
