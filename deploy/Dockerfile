# The sync server. Build it from the checkout's root: docker build -f deploy/Dockerfile .
FROM node:22-bookworm AS build
WORKDIR /source
COPY . .
# `npm pack` installs and builds first.
RUN npm pack --pack-destination /tmp && npm install --global --prefix /opt/wireroom /tmp/wireroom-*.tgz

FROM node:22-bookworm-slim
COPY --from=build /opt/wireroom /opt/wireroom
RUN install -d -o node -g node -m 700 /data
ENV PATH=/opt/wireroom/bin:$PATH \
    WIREROOM_DATA=/data \
    WIREROOM_HOST=0.0.0.0 \
    WIREROOM_PORT=4780 \
    WIREROOM_QUIET=1
USER node
VOLUME /data
EXPOSE 4780
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:4780/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["wireroom"]
CMD ["sync"]
