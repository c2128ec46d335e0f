#!/usr/bin/env bash
# A wheel, and an install from git, each write notes from a folder that has its own models.py.
set -euo pipefail
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
libraries=$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')

git clone --quiet "$root" "$work/source"
python -m build --wheel --outdir "$work/dist" "$work/source" >"$work/build.log" 2>&1 || { cat "$work/build.log"; exit 1; }
git init --quiet "$work/project"
cd "$work/project"
printf 'def total():\n    raise SystemExit("shadowed")\n\n\ntotal()\n' >models.py
git add models.py
git -c user.name=CI -c user.email=ci@example.com commit --quiet --message "Add totals"

for package in "$work"/dist/*.whl "git+file://$root"; do
    python -m venv --clear "$work/venv"
    "$work/venv/bin/pip" install --quiet --no-deps "$package"
    # A path in a .pth file lends the dependencies, but not the editable install that lies beside them.
    echo "$libraries" >"$("$work/venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/lent.pth"
    export REPOTELL_HOME=$work/home
    "$work/venv/bin/repotell" notes --no-model | grep "Add totals"
    "$work/venv/bin/repotell" overview --no-model | grep --count "models.py"
    "$work/venv/bin/repotell" ask "where is total defined?" --no-model >/dev/null
    "$work/venv/bin/python" -P -c 'import repotell.desktop.gui.shell.launch as gui, sys; assert gui.__file__.startswith(sys.prefix)'
done
