# docgen alone in an empty image, run as an unprivileged user. docs/deployment.md shows how to use it.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /image/docgen ./cmd/docgen \
    && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ca-certificates.crt \
    && install -d -m 1777 /image/tmp

FROM scratch
COPY --from=build /image /
USER 65532:65532
ENV XDG_CACHE_HOME=/tmp
EXPOSE 8080
ENTRYPOINT ["/docgen"]
CMD ["serve", "/docs"]
