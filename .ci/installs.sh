#!/usr/bin/env bash
# pip, pipx and uv each install a wheel, and from git. Each result is run from a folder that has its own models.py.
set -euo pipefail
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
libraries=$(python -c 'import click, pathlib; print(pathlib.Path(click.__file__).parents[1])')
export REPOTELL_HOME=$work/home HF_HUB_CACHE=$REPOTELL_TEST_HUB_CACHE
export PIPX_HOME=$work/pipx PIPX_BIN_DIR=$work/bin PIPX_MAN_DIR=$work/man UV_TOOL_DIR=$work/uv UV_TOOL_BIN_DIR=$work/bin

quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log"; exit 1; }; }

with_pip() {
    environment=$work/venv
    python -m venv --without-pip "$environment"
    quietly python -m pip --python "$environment/bin/python" install --no-deps --no-compile "$1"
    # A path in a .pth file lends the dependencies, but not the editable install that lies beside them.
    echo "$libraries" >"$(echo "$environment"/lib/python*/site-packages)/lent.pth"
    ln -s "$environment/bin/repotell" "$work/bin/"
}

# These two install everything, which takes seconds: uv links the files from its cache.
with_pipx() {
    quietly python -m pipx install --backend uv "$1"
}

with_uv() {
    quietly python -m uv tool install --python "$(command -v python)" "$1"
}

git clone --quiet "$root" "$work/source"
quietly python -m build --wheel --outdir "$work/dist" "$work/source"
git init --quiet "$work/project"
cd "$work/project"
printf 'def total():\n    raise SystemExit("shadowed")\n\n\ntotal()\n' >models.py
git add models.py
git -c user.name=CI -c user.email=ci@example.com commit --quiet --message "Add totals"

for installer in pip pipx uv; do
    for package in "file://$(echo "$work"/dist/*.whl)" "git+file://$root"; do
        echo "$installer: $package"
        rm -rf "$work"/{bin,venv,uv,pipx/venvs} && mkdir "$work/bin"
        "with_$installer" "$package"
        "$work/bin/repotell" notes --no-model | grep "Add totals"
        [ "$installer" = pip ] || continue
        "$work/bin/repotell" overview --no-model | grep --count "models.py"
        "$work/bin/repotell" ask "where is total defined?" --no-model >/dev/null
        "$environment/bin/python" -P -c 'import repotell.desktop.gui.shell.launch as gui, sys; assert gui.__file__.startswith(sys.prefix)'
    done
    [ "$installer" != pip ] || continue
    # Chroma and eval run in child processes, which must be found in an environment that is not on PATH.
    PATH=/usr/bin:/bin "$work/bin/repotell" eval "6 * 7" --no-model | grep 42
    REPOTELL_HOME=$work/$installer-home "$work/bin/repotell" index --no-model
    find "$work/$installer-home" -name chroma.sqlite3 | grep --count .
done
