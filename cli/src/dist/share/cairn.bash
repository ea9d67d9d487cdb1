# Completion for cairn, in bash and zsh. Source this file, or link it as
# /usr/share/bash-completion/completions/cairn.
eval "$(cairn completion)"
