#!/bin/sh
# Trunk's post-build hook. Moves everything but index.html into one directory named after its contents, so that a
# cached worker never meets a newer page.
set -eu

# Modules that other sites import. Each gets a stable name beside index.html.
entry_points="bundled.js mount.js"

web=$TRUNK_SOURCE_DIR/web
cd "$TRUNK_STAGING_DIR"
mkdir assets
cp "$web"/js/runtime/*.js "$web"/site/page.css "$web"/site/favicon.svg assets/
cp "$web"/site/manifest.json "$web"/site/icon-*.png assets/
cp "$web"/site/offline-worker.js .
cat "$web"/ui/style/*.css >assets/glasskey.css
cp "$web"/ui/reference/zh-Hans.txt assets/
cat "$web"/ui/reference/examples/*.txt >assets/examples.txt
cat "$web"/ui/datasets/*.txt >assets/datasets.txt
# After 16 ms of drawing, Yew lets events in before the effects have run, and has no setting against it. A key pressed
# then meets a prompt that has no focus yet, or is about to be emptied. So its timer becomes a microtask. Every other
# timer is imported with a `handleError`, and stays as it is.
sed '/__wbg_setTimeout_[0-9a-f]*: function(arg0, arg1) {$/{n;s/setTimeout(arg0, arg1)/queueMicrotask(arg0) ?? 0/;}' \
  glasskey-ui.js >assets/ui.js
rm glasskey-ui.js
if [ "$(grep -c 'queueMicrotask(arg0) ?? 0' assets/ui.js)" != 1 ]; then
  echo "assemble.sh: expected one timer like Yew's in the UI's glue." >&2
  exit 1
fi
# Takes a crate of web/, its profile in a release, and a name. Each wasm becomes NAME.wasm and NAME-rest.wasm.
split() (
  cd "$TRUNK_SOURCE_DIR"
  target=$(cargo metadata --format-version 1 --no-deps | sed 's/.*"target_directory":"\([^"]*\)".*/\1/')
  profile=$(if [ "$TRUNK_PROFILE" = release ]; then echo "$2"; else echo debug; fi)
  whole=$TRUNK_STAGING_DIR/glasskey-$1_bg.wasm
  cargo run --quiet --locked --package glasskey-split -- "web/$1/cuts.txt" \
    "$target/wasm32-unknown-unknown/$profile/glasskey_$1.wasm" "$whole" "$TRUNK_STAGING_DIR/assets/$3"
  rm "$whole"
)
split ui ui ui
split host release engine
mv glasskey-labs_bg.wasm assets/labs.wasm
mv glasskey-labs.js assets/labs-glue.js
mv glasskey-lesson_bg.wasm assets/lesson.wasm
mv glasskey-lesson.js assets/lesson-glue.js
# A lesson's number is its place in the list, which has its name, its title and its summary in each language.
# It is not shipped as Markdown, which a site generator would take for one of its own pages.
for file in "$TRUNK_SOURCE_DIR"/lessons/*.md; do
  name=$(basename "$file" .md | cut -d - -f 2-)
  cp "$file" "assets/lesson-$name.txt"
  echo "$name"
  sed -n '1p;3p;5p' "$file"
done >assets/lessons.txt
# For `glasskey check`. No page loads it.
mkdir check
mv glasskey-check* check/

# wasm-bindgen's glue holds one instance, and each workspace needs its own.
{
  echo "export default function createEngine(addRest) {"
  cat glasskey-host.js
  echo "return wasm_bindgen;"
  echo "}"
} >assets/engine.js
rm glasskey-host.js

# Tabs compare this, so it must grow from one build to the next, and be the same for the same sources: it is the time
# of their last commit, or else of their last edit.
version=$(
  cd "$TRUNK_SOURCE_DIR"
  set -- Cargo.lock engine lab lesson lessons protocol web
  if [ -e .git ] && edits=$(git status --porcelain -- "$@") && [ -z "$edits" ]; then
    git log -1 --format=%ct -- "$@"
  else
    date -r "$(find "$@" -type f -exec ls -t {} + | sed -n 1p)" +%s
  fi
)
echo "export const VERSION = $version;" >assets/version.js

# The service worker saves these files, and knows one that is cut short, or a host's error page, by its size.
sizes() {
  echo "{$(cd assets && wc -c -- * | sed -E -e '$d' -e 's/^ *([0-9]+) (.*)/"\2":\1/' | grep "$@" | paste -s -d , -)}"
}
# The labs and the lessons are large, so each is saved only once it has been opened.
later='^"(labs(-glue\.js|-worker\.js|\.wasm)|lesson(-.*|\.wasm))"'
listed=$(sizes -E "$later")
echo "$listed" >assets/later.json
listed=$(sizes -E -v "$later")
echo "$listed" >assets/files.json
# For `make start`. Without its manifest the page registers no service worker, and Trunk reloads it from an inline script.
if [ "${GLASSKEY_RELOADS-}" = yes ]; then
  sed -e '/rel="manifest"/d' -e '/Content-Security-Policy/d' index.html >page.html
  mv page.html index.html
fi

# The API and the embed are compiled into this directory later, by `make build`.
assets=assets-$(cat index.html assets/* "$web"/js/api/*.ts "$web"/js/embed/* | cksum | cut -d " " -f 1)
mv assets "$assets"
# Fetched at once, the page's modules cost one round trip, not one for each level of imports.
ls "$assets" | sed -n -E -e "/^(boot|main|on-disk|worker|engine|labs-glue|labs-worker|lesson-glue)\./d" \
  -e "s|.*\.js$|    <link rel=\"modulepreload\" href=\"$assets/&\" />|p" >modules.html
sed -e "s|@assets|$assets|" -e "/data-trunk/d" -e "/@modules/r modules.html" -e "/@modules/d" index.html >page.html
mv page.html index.html
rm modules.html
for entry in $entry_points; do
  echo "export * from \"./$assets/$entry\";" >"$entry"
done
# Before version 8, Vite's dev server loses the worker and the wasm of a package that it pre-bundles. It leaves alone one
# whose entry has this extension.
cp bundled.js bundled.jsx
