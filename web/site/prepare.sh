#!/bin/sh
# npm's `prepare` script: it runs for `npm pack`, `npm publish` and an install from git, which all need a build.
set -eu

# It also runs after an install in the checkout itself, which needs none. npm makes one in its clone of a git URL too.
case ${npm_command-} in
install | ci | install-test | install-ci-test | update | dedupe)
  [ "$(cd "${npm_config_local_prefix:-.}" && pwd -P)" != "$(pwd -P)" ] || exit 0
  ;;
esac

# What npm has just installed is not installed again. Standard output is left to `npm pack`, for the tarball's name.
if [ -e node_modules/.bin/tsc ]; then set -- NODE=; fi
exec make package "$@" >&2
