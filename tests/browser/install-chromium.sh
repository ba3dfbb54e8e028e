#!/bin/sh
# Installs Chromium and a Chinese font, unless playwright.config.js will find a browser.
set -eu

if [ -n "${CHROMIUM:-}" ]; then exit 0; fi
for name in chromium chromium-browser google-chrome; do
  if command -v $name >/dev/null; then exit 0; fi
done
if ! command -v apt-get >/dev/null; then
  echo "The tests need Chromium: install it, or set CHROMIUM to its path." >&2
  exit 1
fi
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium fonts-noto-cjk
