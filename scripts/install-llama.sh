#!/usr/bin/env bash
# Installs llama.cpp and the two small models that `make test-ai` runs, under .build. Debian has none of them.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$PWD/.build/tools/llama
mkdir -p "$folder"

if [ ! -x "$folder/server/bin/llama-server" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "llama.cpp is installed with micromamba, which is not here." >&2
        exit 1
    fi
    echo "Installing llama.cpp" >&2
    rm -rf "$folder/server"
    micromamba create --yes --quiet --prefix "$folder/server" -c conda-forge 'llama.cpp=9222=cpu_*'
fi

wanted=(gguf==0.19.0 huggingface_hub==2.8.0 numpy==2.4.6 pytest==9.2.0)
python=$folder/python
if [ "$(cat "$python/installed" 2>/dev/null)" != "${wanted[*]}" ] || ! "$python/bin/pytest" --version >/dev/null 2>&1; then
    echo "Installing ${wanted[*]}" >&2
    python3 -m venv --clear "$python"
    "$python/bin/pip" install --quiet --disable-pip-version-check "${wanted[@]}"
    echo "${wanted[*]}" >"$python/installed"
fi

install_model() {
    local file=$folder/${1#*/}.gguf
    [ -f "$file" ] && return
    echo "Installing $1" >&2
    HF_HUB_DISABLE_PROGRESS_BARS=1 "$python/bin/python" scripts/convert-model.py "$1" "$2" "$file"
}
install_model HuggingFaceTB/SmolLM2-135M-Instruct 12fd25f77366fa6b3b4b768ec3050bf629380bac
install_model sentence-transformers/all-MiniLM-L6-v2 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
