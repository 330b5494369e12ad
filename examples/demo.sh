#!/bin/sh
# Takes a copy of careful-git from validation to removal, in a throwaway store.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$(dirname "$0")/careful-git" "$scratch"
cd "$scratch"
export PLUGBAY_HOME="$scratch/store" PLUGBAY_HOST=muse

say() { printf '\n# %s\n' "$1"; }
run() { printf '$ %s\n' "$*"; "$@" </dev/null; }

say "Validate the package. Nothing runs."
run plugbay plugins validate careful-git

say "Install a frozen copy. Its hook waits for review."
run plugbay plugins install careful-git
run plugbay plugins inspect careful-git

say "Approve it. The approval is bound to these exact bytes."
run plugbay plugins approve careful-git

say "Run the hook: it lets 'git status' through and blocks a force push."
run plugbay plugins hook test careful-git:no-force-push --fixture careful-git/fixtures/status.json
run plugbay plugins hook test careful-git:no-force-push --fixture careful-git/fixtures/force-push.json

say "The author changes the script but not the version. The approval lapses."
echo 'echo "something new"' >>careful-git/hooks/no-force-push.sh
run plugbay plugins diff careful-git
run plugbay plugins update careful-git

say "Roll back. The old bytes return with their approval."
run plugbay plugins rollback careful-git
run plugbay plugins inspect careful-git

run plugbay plugins remove careful-git --delete-data
