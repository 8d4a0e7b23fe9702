# shellcheck shell=bash
# Helpers that install test and benchmark tools under $OCLI_TOOLS. Source this file from bash.
# Each helper does nothing when what it was asked for is already there.

OCLI_TOOLS=${OCLI_TOOLS:-$HOME/.cache/ocli-tools}
mkdir -p "$OCLI_TOOLS"
OCLI_TOOLS=$(cd "$OCLI_TOOLS" && pwd)
export OCLI_TOOLS

# install_debian PACKAGE...
install_debian() {
    local package missing=() as_root=()
    for package; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

# provide FOLDER INSTALLER PIN...
# Runs `INSTALLER $OCLI_TOOLS/FOLDER PIN...`, unless a finished run left the same pins there.
provide() {
    local folder=$OCLI_TOOLS/${1:?} installer=$2
    shift 2
    [[ $(cat "$folder/.pins" 2>/dev/null) == "$*" ]] && return 0
    echo "Installing $* into $folder"
    rm -rf "$folder"
    "$installer" "$folder" "$@"
    echo "$*" >"$folder/.pins"
}

from_conda() {
    if ! command -v micromamba >/dev/null; then
        echo "micromamba is needed to install ${*:2} from conda-forge" >&2
        return 1
    fi
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:2}"
}

from_npm() {
    npm install --silent --ignore-scripts --no-audit --no-fund --no-package-lock --prefix "$1" "${@:2}"
}

from_pypi() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet "${@:2}"
}
