export PATH := $(PATH):$(HOME)/.cargo/bin

.PHONY: run test lint

run:
	@tools/setup run
	cargo run --release --locked -- $(PROJECT)

test:
	@tools/setup test
	cargo test --workspace --locked --no-fail-fast

lint:
	@tools/setup lint
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps --locked
	shellcheck tools/setup .ci/run
