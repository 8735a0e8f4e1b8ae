VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
GOLANGCI_LINT ?= golangci-lint

# Static, and the same bytes on any machine with the same Go.
BUILD_FLAGS = -trimpath -buildvcs=false -ldflags '-s -w -X main.releaseVersion=$(VERSION)'
MODULES = $(dir $(wildcard go.mod */go.mod))

.PHONY: build test race lint demo install dist interop bench profile clean

build:
	CGO_ENABLED=0 go build $(BUILD_FLAGS) -o bin/ ./cmd/docgen

# The profile would have every package compiled twice.
test:
	go test -pgo=off ./...
	go test -C bench ./...

race:
	go test -pgo=off -race -short ./...

lint:
	set -e; for module in $(MODULES); do \
		(cd $$module && go vet -tags interop ./... && $(GOLANGCI_LINT) run); \
	done
	GOOS=windows go vet ./...
	GOOS=windows $(GOLANGCI_LINT) run

demo: build
	bin/docgen build docs
	@echo
	bin/docgen search --limit 3 what does build write
	@echo
	bin/docgen get 'commands#exit-codes'
	@echo
	bin/docgen compare

# Installs into PREFIX/bin if PREFIX is given, and otherwise where "go install" does.
install:
	$(if $(PREFIX),GOBIN='$(abspath $(DESTDIR)$(PREFIX:~/%=$(HOME)/%))/bin') CGO_ENABLED=0 go install $(BUILD_FLAGS) ./cmd/docgen

# Archives for six platforms, with checksums, in release/.
dist:
	rm -rf release
	go run ./internal/release release '$(VERSION)' $(BUILD_FLAGS)

interop:
	interop/run

# See bench/README.md.
bench: build
	go build -C bench -o ../bin/bench .
	bin/bench $(or $(MODE),peers) $(if $(CORPUS),-corpus '$(CORPUS)') $(if $(QUERIES),-queries '$(QUERIES)') $(FLAGS)

# Records where builds of SITES=DIR,DIR spend their time, which guides the compiler. It holds no text of theirs.
profile:
	$(if $(SITES),,$(error SITES must name folders of real docs by absolute paths))
	mkdir -p bin
	CGO_ENABLED=0 go test -trimpath -run '^$$' -bench Sites -benchtime 3s -o bin/build.test -cpuprofile bin/build.prof \
		./build -sites '$(SITES)'
	go tool pprof -proto -output cmd/docgen/default.pgo bin/build.test bin/build.prof

clean:
	rm -rf bin dist release
