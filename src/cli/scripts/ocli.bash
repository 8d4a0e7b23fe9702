# Load with: source <(ocli completion bash)
_ocli() {
    local candidate rest
    COMPREPLY=()
    # Candidates come from descriptions, so they are quoted and never expanded.
    while IFS=$'\t' read -r candidate rest; do
        printf -v candidate '%q' "$candidate"
        COMPREPLY+=("$candidate")
    done < <("${COMP_WORDS[0]}" __complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _ocli ocli
