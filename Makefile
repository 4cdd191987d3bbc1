export PATH := $(PATH):$(HOME)/.cargo/bin

.PHONY: run dist dist-windows docs test test-godot test-windows test-long fuzz bench lint

FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= project spline pen_code atlas art layers archive font mesh rig palette

run:
	@tools/setup run
	cargo run --release --locked -- $(PROJECT)

dist:
	@tools/setup dist
	cargo build --release --locked
	tools/dist target/release/flipwire target/dist

dist-windows:
	@tools/setup dist-windows
	tools/cargo-windows build --release --locked --features launcher
	tools/dist-windows target/windows/x86_64-pc-windows-gnu/release target/dist

docs:
	@tools/setup test
	cargo test --workspace --locked --no-run
	tools/make-docs target/debug/flipwire

test:
	@tools/setup test
	cargo test --workspace --locked --no-fail-fast
	tools/check-features
	@if [ -n "$$GODOT" ] || tools/find-godot >/dev/null; then $(MAKE) test-godot; \
	else echo "The Godot test was left out: there is no Godot 4 on the path, and GODOT names none."; fi

test-godot:
	@tools/setup test
	@godot=$$(tools/find-godot) || { echo "Set GODOT to the path of Godot 4." >&2; exit 1; }; \
	GODOT=$$godot cargo test --workspace --locked --test program godot -- --ignored

test-windows:
	@tools/setup test-windows
	tools/test-windows

test-long:
	@tools/setup test
	MONKEY_ACTIONS=50000 RANDOM_GRAPHS=5000 RANDOM_KERNELS=2000 cargo test --workspace --locked --bin flipwire --test program random
	tools/check-features each

fuzz:
	@tools/setup fuzz
	RUSTC_WORKSPACE_WRAPPER=$(CURDIR)/tools/instrument cargo build --workspace --locked --features libfuzzer --example fuzz
	tools/fuzz target/debug/examples/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

bench:
	@tools/setup bench
	cargo bench --locked --bench peers -- $(ROWS)

lint:
	@tools/setup lint
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --features flipwire/launcher --locked -- -D warnings
	tools/check-packages
	RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps --locked
	shellcheck tools/* .ci/run
	tools/check-workflows
	luacheck --quiet export/players engines/love* app/benches/peers/tools/love*
	target/gdtoolkit/bin/gdlint export/players engines/godot* app/benches/peers/tools/godot*
	engines/web/node_modules/.bin/eslint --config engines/web/eslint.config.js engines/web export/players app/benches/peers/tools
	engines/web/node_modules/.bin/tsc --project engines/web
	@for types in export/players/*.d.ts; do cmp $$types target/types/$${types##*/} || \
	{ echo "To bring the types up to date: cp target/types/flipwire-*.d.ts export/players" >&2; exit 1; }; done
