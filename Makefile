PREFIX ?= /usr/local
RELEASE := .build/release
# A static standard library lets the programs start quickly, and run where Swift is not installed.
RELEASE_FLAGS := -c release --static-swift-stdlib --disable-local-rpath -Xswiftc -use-ld=lld
# What `install` and `deb` take. Name another folder of programs, and nothing is built.
PROGRAMS ?= $(RELEASE)
PARTS ?= client relay
PLAYWRIGHT := .build/tools/playwright

.PHONY: build demo test test-relay test-compatibility test-browser test-ai simulate soak fuzz lint bench programs install uninstall deb test-deb clean

build:
	@scripts/install-packages.sh build
	swift build $(RELEASE_FLAGS) $(SWIFT_FLAGS)
	@touch .build/built

demo: build
	@scripts/demo.sh $(RELEASE)

test:
	@scripts/install-packages.sh build test
	@scripts/install-seaweedfs.sh
	@scripts/install-shamir-mnemonic.sh
	swift test $(if $(FILTER),--filter '$(FILTER)')
	$(if $(FILTER),,@$(MAKE) --no-print-directory test-relay test-compatibility test-browser)

test-relay:
	@scripts/install-packages.sh build test
	@scripts/install-seaweedfs.sh
	@scripts/install-playwright.sh
	swift build
	$(PLAYWRIGHT)/bin/pytest -q -ra -p no:cacheprovider Tests/Relay $(if $(FILTER),-k '$(FILTER)')

test-compatibility:
	@scripts/install-packages.sh build test
	@scripts/install-playwright.sh
	swift build
	$(PLAYWRIGHT)/bin/pytest -q -ra -p no:cacheprovider -n 2 --dist loadscope Tests/Compatibility $(if $(FILTER),-k '$(FILTER)')

test-browser:
	@scripts/install-packages.sh build test
	@scripts/install-playwright.sh
	swift build
	$(PLAYWRIGHT)/bin/pytest -q -p no:cacheprovider -n 2 Tests/Browser $(if $(FILTER),-k '$(FILTER)')

test-ai:
	@scripts/install-packages.sh build ai
	@scripts/install-llama.sh
	swift build
	.build/tools/llama/python/bin/pytest -q -p no:cacheprovider Tests/Assistant $(if $(FILTER),-k '$(FILTER)')

fuzz:
	@scripts/install-packages.sh build fuzz
	@scripts/fuzz.sh $(or $(SECONDS),180) $(ONLY)

lint:
	@scripts/install-packages.sh lint
	@scripts/lint.sh

bench: build
	@scripts/install-packages.sh bench
	@scripts/install-playwright.sh
	$(PLAYWRIGHT)/bin/python bench/run.py $(RELEASE) $(ONLY)

soak: build
	@scripts/install-packages.sh soak
	python3 soak/run.py $(RELEASE) $(if $(KILLS),--kills $(KILLS)) $(if $(SEED),--seed $(SEED)) $(if $(ONLY),--only $(ONLY))

# Under sudo this only checks: root may have no Swift, and what it built would stand in the way of the next build.
programs:
ifeq ($(PROGRAMS),$(RELEASE))
	@if [ -O . ] && command -v swift >/dev/null; then $(MAKE) --no-print-directory build; \
	elif [ ! -e .build/built ] || [ -n "$$(find Package.swift Sources -newer .build/built)" ]; then \
		echo "The programs are not up to date. Run make first, as the owner of this folder and with Swift in PATH." >&2; \
		exit 1; \
	fi
endif

install: programs
	packaging/layout.sh install "$(PROGRAMS)" "$(DESTDIR)" "$(PREFIX)" $(PARTS)

uninstall:
	packaging/layout.sh uninstall "$(PROGRAMS)" "$(DESTDIR)" "$(PREFIX)" $(PARTS)

deb: programs
	@scripts/install-packages.sh deb
	packaging/make-deb.sh "$(PROGRAMS)" .build/deb

test-deb: deb
	@scripts/install-packages.sh test-deb
	Tests/Packaging/run.sh .build/deb "$(PROGRAMS)/coffer-samples"

clean:
	rm -rf .build

# Optimised, and in a build folder of its own, since the tests need other flags than the programs do.
simulate:
	@scripts/install-packages.sh build test
	COFFER_HISTORIES=$(or $(HISTORIES),1000) swift test -c release -Xswiftc -enable-testing \
		--scratch-path .build/simulate --filter SimulationTests
