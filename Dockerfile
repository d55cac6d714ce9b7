# One container runs everything, with its private Redis. See docs/operating.md.
FROM python:3.12-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.lock /src/
RUN pip install --no-cache-dir --no-deps --require-hashes --requirement /src/requirements.lock
COPY . /src
RUN pip install --no-cache-dir --no-deps --no-build-isolation /src

RUN useradd --create-home --uid 10001 turnstream && install -d -m 700 -o turnstream /data
USER turnstream
WORKDIR /data
VOLUME /data

ENV TURNSTREAM_HOST=0.0.0.0 TURNSTREAM_DATA_DIR=/data TURNSTREAM_LOG_FORMAT=json
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
CMD ["turnstream", "serve"]
