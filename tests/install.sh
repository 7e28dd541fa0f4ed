#!/usr/bin/env bash
# Install the package, from a wheel and from the last commit's git URL, in new environments,
# and use it from another folder. This needs the network and takes several minutes.
set -euo pipefail
clone=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export SAPAR_CACHE=$work/cache
TREE="(S (NP (DT The) (NN ferry)) (VP (VBD did) (RB n't) (VP (VB leave))) (. .))"

install() { env/bin/pip install --quiet --constraint "$clone/constraints.txt" "$1"; }

parses() {
    for model in $(env/bin/sapar models | grep -o '^en[a-z_]*'); do
        echo "The ferry didn't leave." | env/bin/sapar parse "$model" | grep -F "$TREE"
    done
    echo "渡轮在黎明时离开了。" | env/bin/sapar parse zh | grep -F "(VV 离开)"
}

trains() {
    env/bin/allennlp train demo.jsonnet -s run --force \
        --include-package sapar_allen -o '{"trainer.num_epochs": 2}' > log 2>&1 || { cat log; exit 1; }
    grep 'AllenNLP 2.10.1 is absent' log
    echo "The ferry left." | env/bin/allennlp predict run/model.tar.gz - \
        --include-package sapar_allen 2> log | grep '"trees": "(TOP'
    env/bin/python - <<'END' | grep '^(TOP'
from allennlp.predictors import Predictor
import sapar_allen
print(Predictor.from_path("run/model.tar.gz").predict("The ferry left.")["trees"])
END
}

small_install() {
    rm -rf env "$SAPAR_CACHE"
    "${PYTHON:-python3}" -m venv env
    install "$1"
    megabytes=$(du -sk env | awk '{print int($1 * 1024 / 1e6)}')
    echo "The small install takes $megabytes MB."
    test "$megabytes" -le 340
    env/bin/python -c 'import importlib.util as util; assert not util.find_spec("torch")'
    parses
}

# Another's libraries must still work, whichever was installed first.
neighbours() { env/bin/pip install --quiet fasttext OpenCC; }

works_beside_neighbours() {
    parses
    echo "Le bateau est parti très tôt ce matin." | { env/bin/sapar parse en_fast 2>&1 || true; } |
        grep "this is French"
    env/bin/python - <<'END'
import fasttext, opencc
assert fasttext.train_supervised and opencc.OpenCC("t2s.json").convert("離開") == "离开"
END
}

git clone --quiet "$clone" source
"${PYTHON:-python3}" -m pip wheel --quiet --no-deps --wheel-dir wheels ./source
wheel=$(echo wheels/sapar_allen-*.whl)

"${PYTHON:-python3}" -m venv env
neighbours
install "$wheel"
works_beside_neighbours

small_install "$wheel"
neighbours
works_beside_neighbours
install "$wheel[train]"
trains

small_install "git+file://$clone"
PIP_CONSTRAINT=$clone/constraints.txt trains  # the launcher installs the extra
echo "All installs work."
