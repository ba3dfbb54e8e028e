#!/bin/sh
# Installs `chromium` or `firefox`, and a Chinese font, unless browsers.js will find that browser.
set -eu

has() { command -v "$1" >/dev/null; }
apt_install() {
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update -qq && $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}
# Takes the browser's name, the variable that gives its path, and its Debian package.
install() {
  has apt-get && apt_install "$3" fonts-noto-cjk && return
  echo "The tests need $1: install it, or set $2 to its path." >&2
  exit 1
}

if [ "$1" = firefox ]; then
  [ -n "${FIREFOX:-}" ] || has firefox || has firefox-esr || install Firefox FIREFOX firefox-esr
elif [ -z "${CHROMIUM:-}" ]; then
  has chromium || has chromium-browser || has google-chrome || install Chromium CHROMIUM chromium
  # It only saves time, which is not worth asking for a password.
  if ! has chromium-headless-shell && ! { [ "$(id -u)" = 0 ] && has apt-get && apt_install chromium-headless-shell; }; then
    echo "With chromium-headless-shell on PATH, the browser tests would finish sooner." >&2
  fi
fi
