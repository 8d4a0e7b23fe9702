#!/usr/bin/env bash
# Checks that both ways to install give a working binary: from the git repository, and from the
# crate that `cargo package` makes. Both take the committed HEAD and run outside the checkout.
set -euo pipefail

checkout=$(git -C "$(dirname "${BASH_SOURCE[0]}")" rev-parse --show-toplevel)
revision=$(git -C "$checkout" rev-parse HEAD)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The two installs share their compiled dependencies, and nothing with the checkout.
export CARGO_TARGET_DIR=$work/target

cat >pets.yaml <<'YAML'
openapi: 3.0.3
info: {title: Pets, version: "1"}
servers: [{url: "https://pets.example"}]
paths:
  /pets:
    get:
      operationId: listPets
      responses:
        "200":
          description: The pets
          content:
            application/json:
              example: [{name: Rex}]
YAML

# check ROOT: the binary installed under ROOT has its built-in API and takes a new one.
check() {
    local ocli=(env -i "HOME=$work/$1/home" "$work/$1/bin/ocli") agenda pet
    mkdir "$1/home"
    "${ocli[@]}" --version
    agenda=$("${ocli[@]}" calendar +agenda --mock)
    "${ocli[@]}" spec add pets pets.yaml
    pet=$("${ocli[@]}" pets pets list --mock --jq '.[0].name')
    if [[ $agenda != *'"summary"'* || $pet != Rex ]]; then
        printf 'The install %s gave wrong answers:\n%s\n%s\n' "$1" "$agenda" "$pet" >&2
        exit 1
    fi
    echo "The install $1 works."
}

cargo install --locked --git "file://$checkout" --rev "$revision" --root from-git ocli
check from-git

git clone --quiet "$checkout" clone
(cd clone && cargo package --locked --no-verify)
mkdir crate
tar -xzf target/package/ocli-*.crate -C crate --strip-components 1
cargo install --locked --path crate --root from-package
# An installed binary must not lean on its sources.
rm -rf clone crate
check from-package
