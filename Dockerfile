FROM debian:bookworm-slim AS build
WORKDIR /src
COPY dev .
COPY tools/conda_forge.py tools/requirements.txt tools/
COPY server/arrow/requirements.txt server/arrow/
RUN ./dev install build deb arrow && ./dev toolchain /opt/toolchain
ENV PATH=/opt/toolchain/bin:$PATH
COPY . .
RUN cmake -S . -B build -G Ninja && cmake --build build --target package

FROM debian:bookworm-slim
# The package names the libraries that it needs, and apt brings just those.
RUN --mount=from=build,source=/src/build,target=/mnt \
    apt-get update \
    && apt-get install -y --no-install-recommends /mnt/cutline_*.deb \
    && apt-get clean && rm -rf /var/lib/apt/lists/* \
    && install -d -o 65532 -g 65532 -m 700 /var/lib/cutline

# By number, so that Kubernetes can verify runAsNonRoot.
USER 65532:65532
ENV CUTLINE_HOST=0.0.0.0 CUTLINE_DATA_DIR=/var/lib/cutline/runs
VOLUME /var/lib/cutline
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s CMD ["cutline", "health"]
ENTRYPOINT ["cutline"]
CMD ["serve"]
