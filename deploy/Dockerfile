# From the top of the repository:
#   CGO_ENABLED=0 GOOS=linux go build -trimpath ./cmd/graphspace
#   docker build -f deploy/Dockerfile -t localhost/graphspace:dev .
FROM scratch
COPY --chmod=755 graphspace /graphspace
USER 65532:65532
# After USER, so that the user owns them, and so any new volume mounted there.
WORKDIR /tmp
WORKDIR /data
ENTRYPOINT ["/graphspace"]
