# `make start` and `make test` each set up all they need, in .tools/ and node_modules/.

TOOLS := $(CURDIR)/.tools
export PATH := $(TOOLS)/bin:$(PATH)

CONDA := $(firstword $(foreach name,micromamba mamba conda,$(shell command -v $(name))))
RUST := $(TOOLS)/$(if $(CONDA),conda,rustup).done
BINDGEN_VERSION := $(shell sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' Cargo.toml)
BINDGEN := $(TOOLS)/wasm-bindgen-$(BINDGEN_VERSION).done
# For those who have environment.yml's tools and wasm-bindgen on PATH already.
ifeq ($(GLASSKEY_TOOLS),installed)
RUST :=
BINDGEN :=
endif
PYTHON := $(TOOLS)/python.done
VALKEY := $(TOOLS)/valkey.done
CARGO_FUZZ := $(TOOLS)/cargo-fuzz.done
NODE := node_modules/.package-lock.json
GENERATORS := $(TOOLS)/sites.done
VITEPRESS := tests/sites/node_modules/.package-lock.json
# With conda every tool is already here. Without it, Trunk downloads wasm-opt.
TRUNK_FLAGS := --release --locked $(if $(CONDA),--offline)
SOURCES := .cargo Cargo.* Makefile Trunk.toml environment.yml index.html package.json tsconfig.json check engine lab lesson lessons protocol web

.PHONY: start build package test ready compile-tests test-git-install test-docusaurus test-cargo-examples lint bench fuzz clean conda chromium firefox
ifneq ($(MAKECMDGOALS),ready)
.NOTPARALLEL:
endif
.DELETE_ON_ERROR:

start: $(RUST) $(BINDGEN) ## Serves the playground, and rebuilds it on each change.
	GLASSKEY_RELOADS=yes trunk serve $(TRUNK_FLAGS) --dist target/serve $(if $(PORT),--port $(PORT))

build: ## Writes the static site to dist/ and readies the npm package.
	rm -f dist/glasskey.js
	@$(MAKE) --no-print-directory package

package: dist/glasskey.js ## The same, unless nothing has changed since. npm's `prepare` runs it.

dist/glasskey.js: $(shell find $(SOURCES) ! -type l) | $(RUST) $(BINDGEN) $(NODE)
	trunk build $(TRUNK_FLAGS)
	rm -rf lib
	node_modules/.bin/tsc
	node web/site/bundle-embed.js
	cd dist && cp ../lib/api/*.js assets-*/ && echo "export * from \"./$$(echo assets-*)/glasskey.js\";" >glasskey.js

test: conda chromium firefox ## Runs every check.
	rm -f dist/glasskey.js
	@echo "Setting up, linting and building side by side. Each step prints when it ends."
	@$(MAKE) --no-print-directory --jobs $(if $(filter output-sync,$(.FEATURES)),--output-sync=target) ready
	cargo test --workspace --locked
	npm run --silent test:node
	npm run --silent test:browser

# The only goal that is made in parallel. The suites run one at a time, since some of their tests are on a real clock.
ready: package compile-tests $(PYTHON) $(VALKEY) $(GENERATORS) $(VITEPRESS)

# After Clippy, which locks the same directory. It takes the time that the wasm's single-threaded steps leave.
compile-tests: lint
	nice cargo test --workspace --locked --no-run

test-git-install: chromium $(RUST) $(BINDGEN) $(NODE) ## Installs the last commit from its git URL, which builds it anew.
	INSTALL_FROM=git GLASSKEY_TOOLS=installed CARGO_TARGET_DIR="$(CURDIR)/target/git-install" \
		npm run --silent test:browser -- install.spec.js

test-docusaurus: chromium build $(VITEPRESS) ## Tests the one recipe whose generator is too large to install for every run.
	cd tests/sites && npm install --no-save --ignore-scripts @docusaurus/core@3.10.2 @docusaurus/preset-classic@3.10.2 react@19 react-dom@19
	SITES=docusaurus npm run --silent test:browser -- sites.spec.js

test-cargo-examples: conda package $(VALKEY) ## Runs the manual's cargo commands, which build much of the code again.
	node --test tests/node/cargo-examples.js

lint: $(RUST) $(NODE)
	cargo-fmt --all --check
	rustfmt --edition 2024 --check tests/fuzz/parsers.rs
	cargo-clippy clippy --workspace --all-targets --locked -- -D warnings
	cargo-clippy clippy -p glasskey-host -p glasskey-labs -p glasskey-lesson -p glasskey-check --target wasm32-unknown-unknown --locked -- -D warnings
	npm run --silent lint
	npm run --silent typecheck

bench: conda chromium build ## Prints our figures beside the peers'.
	node tests/bench/main.js $(ONLY)

fuzz: $(RUST) $(CARGO_FUZZ) ## Fuzzes each parser for ten minutes. It needs a C++ compiler.
	sh tests/fuzz/run.sh $(ONLY)

clean:
	rm -rf dist lib target test-results tests/sites/.built

conda:
	@test -n "$(CONDA)" || { echo "The tests need redis-server 8.8 from conda-forge: install micromamba, mamba or conda." >&2; exit 1; }

chromium firefox:
	@sh tests/browser/install-browser.sh $@

$(TOOLS)/conda.done: environment.yml
	rm -rf "$(TOOLS)"
	"$(CONDA)" env create --yes --quiet --prefix "$(TOOLS)" --file environment.yml
	touch "$@"

$(TOOLS)/rustup.done: environment.yml
	@command -v rustup >/dev/null || { echo "Install micromamba, mamba, conda or rustup first." >&2; exit 1; }
	rustup target add wasm32-unknown-unknown
	cargo install trunk --version $(shell sed -n 's/.*trunk=//p' environment.yml) --locked --root "$(TOOLS)"
	touch "$@"

# It must be the same version as the crate. A debug build compiles sooner and runs fast enough.
$(BINDGEN): $(RUST)
	cargo install wasm-bindgen-cli --version $(BINDGEN_VERSION) --locked \
		--bin wasm-bindgen --debug --config profile.dev.debug=false --root "$(TOOLS)"
	touch "$@"

$(CARGO_FUZZ): $(RUST)
	cargo install cargo-fuzz --version 0.13.2 --locked --debug --config profile.dev.debug=false --root "$(TOOLS)"
	touch "$@"

$(PYTHON) $(VALKEY) $(GENERATORS): $(TOOLS)/%.done: tests/%/environment.yml $(RUST)
	rm -rf "$(TOOLS)/$*"
	"$(CONDA)" env create --yes --quiet --prefix "$(TOOLS)/$*" --file $<
	touch "$@"

# They share conda's cache, so they take turns.
$(VALKEY): | $(PYTHON)
$(GENERATORS): | $(VALKEY)

$(NODE): package-lock.json | $(RUST)
	npm ci --ignore-scripts --include=dev --global=false

$(VITEPRESS): tests/sites/package-lock.json | $(RUST)
	cd tests/sites && npm ci --ignore-scripts --include=dev
