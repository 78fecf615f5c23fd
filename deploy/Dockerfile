FROM python:3.11-slim-bookworm

# Ghostscript and TeX Live are optional: they render EPS files and inline TikZ.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ghostscript poppler-utils texlive-latex-extra texlive-pictures \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt '/src[celery,s3]' && rm -rf /src

# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --create-home airflow && install -d -o airflow /lake /airflow /home/airflow/.cache
USER airflow
ENV AIRFLOW_HOME=/airflow
WORKDIR /airflow
