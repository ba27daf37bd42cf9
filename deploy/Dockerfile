# Untested: this file has never been built. See docs/operate/deployment.md.
FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1
WORKDIR /source
COPY requirements.txt .
# PyPI's torch would bring 3 GB of CUDA libraries.
RUN pip install --index-url https://download.pytorch.org/whl/cpu "$(grep '^torch==' requirements.txt)" \
    && pip install -r requirements.txt
COPY . .
RUN pip install -c requirements.txt '.[postgres]'

# A new volume takes its owner from the folder that it covers.
RUN useradd --create-home kx && install -d -o kx -g kx -m 700 /data /cache /backups
USER kx
WORKDIR /home/kx
ENV KX_DATA_DIR=/data XDG_CACHE_HOME=/cache
ENTRYPOINT ["kxsite"]
CMD ["serve", "--host", "0.0.0.0"]
