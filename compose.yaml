services:
  turnstream:
    build: .
    init: true
    restart: unless-stopped
    # Redis stops last, and is given 30 seconds.
    stop_grace_period: 45s
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
    # Passed on from the shell or from .env, if they are set.
    environment:
      - TURNSTREAM_PUBLIC_URL
      - TURNSTREAM_PROXIES
      - TURNSTREAM_MAX_MEMORY
      - TURNSTREAM_SMTP_URL
      - TURNSTREAM_MAIL_FROM

volumes:
  data:
