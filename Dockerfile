# The notebooks, ready to run offline, for amd64 and arm64. See docs/start.md.
# JupyterLab, GoNB, goimports and gopls are installed by the launcher, from its own pins.

ARG BASE_IMAGE=debian:12.15-slim
ARG GO_IMAGE=golang:1.26.8-bookworm
ARG MICROMAMBA_IMAGE=mambaorg/micromamba:2.9.0

FROM ${GO_IMAGE} AS go
FROM ${MICROMAMBA_IMAGE} AS micromamba

FROM ${BASE_IMAGE}
COPY --from=go /usr/local/go /usr/local/go
COPY --from=go /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=micromamba /bin/micromamba /usr/local/bin/

ENV HOME=/home/student \
    USER=student \
    PATH=/home/student/go/bin:/usr/local/go/bin:/usr/local/bin:/usr/bin:/bin \
    SHELL=/bin/bash \
    LANG=C.UTF-8 \
    GOTOOLCHAIN=local \
    BOLTZLAB_CACHE=/work/cache \
    BOLTZLAB_SHARED_CACHE=/home/student/warm

# The home folder is open to every user of the container, so that `docker run --user` can match
# whoever owns the mounted folder.
RUN /usr/sbin/useradd --uid 1000 --no-create-home student && \
    install -d -o student -g student -m 777 /home/student /work && \
    echo "export PATH=$PATH" > /etc/profile.d/boltzlab.sh # JupyterLab's terminal may be a login shell, which resets it
COPY --chown=student:student . /home/student/boltzlab
USER student
WORKDIR /work

# The second set-up refills Go's caches with only what cells need. Go drops cache entries that look
# five days old, hence the date. gopls makes its cache private, so each user starts their own.
RUN umask 000 && \
    export CGO_ENABLED=0 MAMBA_ROOT_PREFIX=/tmp/mamba && \
    go install -C ~/boltzlab -trimpath -ldflags=-s -buildvcs=false ./cmd/boltzlab && \
    boltzlab setup && \
    go clean -cache -modcache && rm -rf /tmp/mamba ~/.cache/conda ~/.cache/mamba ~/boltzlab && \
    boltzlab setup && \
    find ~/.cache/go-build -type f -exec touch -d 2100-01-01 {} + && \
    rm -rf ~/.cache/gopls && mkdir ~/warm && \
    chmod a+rwx ~/.cache ~/.local/share/boltzlab && chmod -R a+rwX ~/.local/share/boltzlab/kernels

# --build-arg WARM=quick (or paper, or "quick paper") trains every notebook's models into the image.
ARG WARM=""
RUN umask 000 && for preset in $WARM; do \
        BOLTZLAB_CACHE=~/warm BOLTZLAB_SHARED_CACHE= boltzlab run --preset "$preset" --out /tmp/out || exit; \
        chmod -R a+rwX ~/warm ~/.local/share/boltzlab/kernels && rm -r /tmp/out; \
    done

EXPOSE 8888
ENTRYPOINT ["boltzlab"]
CMD ["lab", "--dir", "notebooks", "--ip", "0.0.0.0", "--port", "8888", "--no-browser"]
