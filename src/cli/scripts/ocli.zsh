#compdef ocli
# Load with: source <(ocli completion zsh)
_ocli() {
    local line
    local -a candidates
    for line in ${(f)"$(${(Q)words[1]} __complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
        candidates+=("${${line//:/\\:}/$'\t'/:}")
    done
    if (( $#candidates )); then _describe -V ocli candidates; else _files; fi
}
if [[ $funcstack[1] == _ocli ]]; then _ocli "$@"; else compdef _ocli ocli; fi
