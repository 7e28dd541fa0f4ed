#!/usr/bin/env bash
# Install both distributions, from wheels and from the last commit's git URL, in new environments,
# and use them from another folder. This needs the network and takes several minutes.
set -euo pipefail
clone=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export SAPAR_CACHE=$work/cache
TREE="(S (NP (DT The) (NN ferry)) (VP (VBD did) (RB n't) (VP (VB leave))) (. .))"

install() { env/bin/pip install --quiet --constraint "$clone/constraints.txt" "$1"; }
remove() { env/bin/pip uninstall --quiet --yes "$1"; }

parses() {
    for model in $("env/bin/$1" models | grep -o '^[a-z_]*'); do
        echo "The ferry didn't leave." | "env/bin/$1" parse "$model" | grep -F "$TREE"
    done
}

trains() {
    env/bin/allennlp train "$(env/bin/sapar configs)/demo.jsonnet" -s run --force \
        --include-package sapar_allen -o '{"trainer.num_epochs": 2}' > log 2>&1 || { cat log; exit 1; }
    grep 'AllenNLP is absent' log
    echo "The ferry left." | env/bin/allennlp predict run/model.tar.gz - \
        --include-package sapar_allen 2> log | grep '"trees": "(TOP'
    env/bin/python - <<'END' | grep '^(TOP'
from allennlp.predictors import Predictor
import sapar_allen
print(Predictor.from_path("run/model.tar.gz").predict("The ferry left.")["trees"])
END
}

check() {  # takes the small distribution and the full one
    rm -rf env "$SAPAR_CACHE"
    "${PYTHON:-python3}" -m venv env
    install "$1"
    megabytes=$(du -sk env | awk '{print int($1 * 1024 / 1e6)}')
    echo "The small install takes $megabytes MB."
    test "$megabytes" -le 300
    parses sapar-lite

    install "$2"
    remove sapar_allen_lite
    rm -rf "$SAPAR_CACHE"
    parses sapar
    trains

    install "$1"
    parses sapar
    remove sapar_allen
    parses sapar-lite
}

git clone --quiet "$clone" source
"${PYTHON:-python3}" -m pip wheel --quiet --no-deps --wheel-dir wheels ./source ./source/lite
check wheels/sapar_allen_lite-*.whl wheels/sapar_allen-*.whl
check "git+file://$clone#subdirectory=lite" "git+file://$clone"
echo "All installs work."
