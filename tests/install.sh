#!/usr/bin/env bash
# Install a wheel, and then the last commit by git URL, each in a new environment. Parse, train and
# predict with each from another folder. This needs the network and takes several minutes.
set -euo pipefail
clone=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

check() {
    "${PYTHON:-python3}" -m venv "$1"
    local bin=$work/$1/bin
    "$bin/pip" install --quiet --constraint "$clone/constraints.txt" "$2"
    echo "The ferry didn't leave." | SAPAR_CACHE=$work/$1-cache "$bin/sapar" parse en 2> log |
        grep -F "(S (NP (DT The) (NN ferry)) (VP (VBD did) (RB n't) (VP (VB leave))) (. .))"
    grep 'AllenNLP is absent' log
    "$bin/allennlp" train "$("$bin/sapar" configs)/demo.jsonnet" -s "$1-run" \
        --include-package sapar_allen -o '{"trainer.num_epochs": 2}' > log 2>&1 || { cat log; exit 1; }
    echo "The ferry left." | "$bin/allennlp" predict "$1-run/model.tar.gz" - \
        --include-package sapar_allen 2> log | grep '"trees": "(TOP'
    "$bin/python" - "$1-run/model.tar.gz" <<'END' | grep '^(TOP'
import sys
from allennlp.predictors import Predictor
import sapar_allen
print(Predictor.from_path(sys.argv[1]).predict("The ferry left.")["trees"])
END
    rm -rf "$1" "$1-cache"
}

git clone --quiet "$clone" source
"${PYTHON:-python3}" -m pip wheel --quiet --no-deps --wheel-dir wheels ./source
check wheel wheels/sapar_allen-*.whl
check git "git+file://$clone"
echo "Both installs work."
