# Debian's SQLite has the WAL-reset bug, so Python comes from conda-forge with a later one.
FROM mambaorg/micromamba:2 AS build
USER root
RUN micromamba create --yes --prefix /opt/aboutness --channel conda-forge \
    python=3.11 pip 'libsqlite>=3.51.3'
WORKDIR /source
COPY . .
RUN /opt/aboutness/bin/pip install --no-cache-dir --constraint constraints.txt '.[postgres]'

FROM debian:bookworm-slim
# Word clouds in scripts other than Latin, Greek and Cyrillic need these fonts.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home aboutness \
    && install --directory --owner aboutness --mode 700 /data
COPY --from=build /opt/aboutness /opt/aboutness
# The compiled sampler, the language models and their vectors are kept on the volume, so that a
# new container need not make or fetch them again.
ENV PATH=/opt/aboutness/bin:$PATH ABOUTNESS_DATA=/data \
    NUMBA_CACHE_DIR=/data/cache/numba ABOUTNESS_CACHE=/data/cache/shared
USER aboutness
WORKDIR /home/aboutness
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["aboutness"]
CMD ["serve", "--host", "0.0.0.0"]
