#!/usr/bin/env bash
# The quick tests, on the newest Python that every dependency has a wheel for. usage: newest_python.sh CACHE_FOLDER
set -euo pipefail
version=3.14
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

[ -x "$1/python$version/bin/python" ] || micromamba create -q -y -p "$1/python$version" -c conda-forge "python=$version"
"$1/python$version/bin/python" -m venv --without-pip "$work/venv"
python -m uv pip install --quiet --python "$work/venv/bin/python" --only-binary :all: --editable '.[test]'
PYTHONPYCACHEPREFIX=$work/compiled "$work/venv/bin/python" -W error -m compileall -q run.py repotell desktop engine indexes models
"$work/venv/bin/python" -P -m pytest --quiet --numprocesses=auto -p no:cacheprovider \
    -o 'filterwarnings=error::DeprecationWarning:repotell' \
    tests/engine/{home,git} tests/desktop/mcp tests/desktop/gui/test_tabs.py tests/product/test_{manual,windows}.py
