PREFIX ?= /usr/local
RELEASE := .build/release
# A static standard library lets the programs start quickly, and run where Swift is not installed.
RELEASE_FLAGS := -c release --static-swift-stdlib -Xswiftc -use-ld=lld
PLAYWRIGHT := .build/tools/playwright
SHARE := $(DESTDIR)$(PREFIX)/share

.PHONY: build demo test test-relay test-browser test-ai simulate fuzz lint bench install uninstall clean

build:
	@scripts/install-packages.sh build
	swift build $(RELEASE_FLAGS) $(SWIFT_FLAGS)

demo: build
	@scripts/demo.sh $(RELEASE)

test:
	@scripts/install-packages.sh build test
	@scripts/install-seaweedfs.sh
	@scripts/install-shamir-mnemonic.sh
	swift test $(if $(FILTER),--filter '$(FILTER)')
	$(if $(FILTER),,@$(MAKE) --no-print-directory test-relay test-browser)

test-relay:
	@scripts/install-packages.sh build test
	@scripts/install-seaweedfs.sh
	@scripts/install-playwright.sh
	swift build
	$(PLAYWRIGHT)/bin/pytest -q -ra -p no:cacheprovider Tests/Relay $(if $(FILTER),-k '$(FILTER)')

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

install: build
	install -D -s -m 755 $(RELEASE)/coffer "$(DESTDIR)$(PREFIX)/bin/coffer"
	install -D -s -m 755 $(RELEASE)/coffer-worker "$(DESTDIR)$(PREFIX)/libexec/coffer/coffer-worker"
	install -D -s -m 755 $(RELEASE)/coffer-relay "$(DESTDIR)$(PREFIX)/bin/coffer-relay"
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/lib/systemd/system" packaging/coffer-relay.service
	install -d "$(SHARE)/bash-completion/completions" "$(SHARE)/zsh/site-functions" "$(SHARE)/fish/vendor_completions.d"
	$(RELEASE)/coffer completions bash > "$(SHARE)/bash-completion/completions/coffer"
	$(RELEASE)/coffer completions zsh > "$(SHARE)/zsh/site-functions/_coffer"
	$(RELEASE)/coffer completions fish > "$(SHARE)/fish/vendor_completions.d/coffer.fish"
	install -D -m 644 -t "$(SHARE)/doc/coffer" README.md LICENSE NOTICE
	install -D -m 644 -t "$(SHARE)/doc/coffer/docs" docs/*.md docs/*.png docs/*.json

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/coffer" "$(SHARE)/bash-completion/completions/coffer" \
		"$(SHARE)/zsh/site-functions/_coffer" "$(SHARE)/fish/vendor_completions.d/coffer.fish"
	rm -f "$(DESTDIR)$(PREFIX)/bin/coffer-relay" "$(DESTDIR)$(PREFIX)/lib/systemd/system/coffer-relay.service"
	rm -rf "$(DESTDIR)$(PREFIX)/libexec/coffer" "$(SHARE)/doc/coffer"

clean:
	rm -rf .build

# Optimised, and in a build folder of its own, since the tests need other flags than the programs do.
simulate:
	@scripts/install-packages.sh build test
	COFFER_HISTORIES=$(or $(HISTORIES),1000) swift test -c release -Xswiftc -enable-testing \
		--scratch-path .build/simulate --filter SimulationTests
