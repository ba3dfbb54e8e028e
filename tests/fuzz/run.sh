#!/bin/sh
# Fuzzes the targets that are named, or all of them, for DURATION seconds each. It fails if anything was found.
set -eu
cd "$(dirname "$0")/../.."
work=target/libfuzzer
[ $# -gt 0 ] || set -- $(sed -n 's/.*Target { name: "\([a-z]*\)".*/\1/p' tests/parsers/lib.rs)

# No sanitizer, which would need nightly Rust; but overflow checks and debug assertions.
cargo fuzz build --fuzz-dir tests/fuzz --target-dir $work --sanitizer none -O --debug-assertions --codegen-units 256
cd $work
rm -rf found
for target; do
  mkdir -p "corpus/$target"
  TARGET=$target ./*/release/parsers "corpus/$target" -max_total_time="${DURATION:-600}" -max_len=5000 -timeout=20 \
    -dict=../../tests/fuzz/words.dict -artifact_prefix="found/$target-" 2>"$target.log" || failed=yes
  echo "$target: $(grep -a ' cov: ' "$target.log" | tail -n 1)"
done
if [ -n "${failed:-}$(ls found)" ]; then
  echo "See the logs in $work/, and these inputs in $work/found/:" $(ls found) >&2
  exit 1
fi
