# Sourced by scripts/run and scripts/test: checks for Java, then makes .venv or brings it up to date, and enters it.

cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
    echo "kpe: $1" >&2
    exit 1
}

# kpe checks the version itself. This only spares a long install to someone who has no Java at all.
"${JAVA_HOME:+$JAVA_HOME/bin/}java" -version >/dev/null 2>&1 ||
    fail "Spark needs Java. Install Java 17 or newer (apt install default-jre-headless, or brew install openjdk@17)."

# A virtual environment holds its own path, so one that was moved with the checkout is made again.
venv=.venv
wanted=$(pwd; cat pyproject.toml)
if [ "$wanted" != "$(cat "$venv/installed-for" 2>/dev/null)" ]; then
    for python in ${PYTHON:-python3 python3.13 python3.12 python3.11 python} ""; do
        [ -n "$python" ] || fail "Install Python 3.11 or newer, or name it in PYTHON."
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
    done
    echo "Installing kpe-spark and its dependencies in $venv. This happens once and takes a few minutes." >&2
    "$python" -m venv --clear "$venv" || fail "Cannot make a virtual environment. On Debian: apt install python3-venv."
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable '.[test]'
    echo "$wanted" >"$venv/installed-for"
fi
source "$venv/bin/activate"
