#!/bin/sh
# Installs Chromium and a Chinese font, unless playwright.config.js will find a browser. Then adds its headless shell.
set -eu

has() { command -v "$1" >/dev/null; }
apt_install() {
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update -qq && $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}

if [ -n "${CHROMIUM:-}" ]; then exit 0; fi
if ! { has chromium || has chromium-browser || has google-chrome; }; then
  if ! has apt-get; then
    echo "The tests need Chromium: install it, or set CHROMIUM to its path." >&2
    exit 1
  fi
  apt_install chromium fonts-noto-cjk
fi
# It only saves time, which is not worth asking for a password.
if ! has chromium-headless-shell && ! { [ "$(id -u)" = 0 ] && has apt-get && apt_install chromium-headless-shell; }; then
  echo "With chromium-headless-shell on PATH, the browser tests would finish sooner." >&2
fi
