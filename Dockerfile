# See docs/hosting.md.
FROM python:3.14-slim

# OpenMP, for LightGBM
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir --only-binary :all: -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

RUN useradd --create-home --uid 1000 geomodels && install -d -o geomodels -m 700 /data
USER geomodels
WORKDIR /data
VOLUME /data

ENV GEOMODELS_HOME=/data GEOMODELS_URL=http://localhost:8501 PYTHONUNBUFFERED=1
EXPOSE 8501
HEALTHCHECK --start-period=30s CMD ["python", "-c", \
    "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8501/_stcore/health')"]
ENTRYPOINT ["geomodels", "--no-browser", "--all-interfaces", "--port", "8501"]
