# docker compose -f docker/compose.yaml up --build
name: cutline
services:
  cutline:
    build: ..
    image: cutline
    ports:
      - 127.0.0.1:8080:8080
    environment:
      # Taken from your shell. Stored runs stay closed until it is set.
      - CUTLINE_TOKEN
    volumes:
      - runs:/var/lib/cutline
    mem_limit: 4g # cutline sets its memory budget from this
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s # longer than --drain-seconds
    restart: unless-stopped
volumes:
  runs:
