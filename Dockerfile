FROM python:3.13-slim

ENV ORTOLAN_DATA_DIR=/data \
    NUMBA_CACHE_DIR=/data/cache/numba \
    MPLCONFIGDIR=/data/cache/matplotlib \
    PYTHONUNBUFFERED=1 \
    PIP_NO_CACHE_DIR=1 \
    PIP_DISABLE_PIP_VERSION_CHECK=1

# For names in any script in the figures.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /source/
RUN pip install -r /source/requirements.txt
COPY . /source
# The Japanese and Korean tokenisers, by default.
ARG EXTRAS=ja,ko
RUN pip install -r /source/requirements.txt "/source[$EXTRAS]" \
    && useradd --uid 10001 --home-dir /data ortolan \
    && install -d -o ortolan -g ortolan -m 700 /data

USER ortolan
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["ortolan", "serve", "--host", "0.0.0.0"]
