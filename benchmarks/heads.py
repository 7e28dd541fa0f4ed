"""How often our heads agree with another conversion's: files of word, tag and head."""

import zipfile
from collections import Counter

from common import options, read_trees, report

from sapar_allen.grammar.conversions import dependencies
from sapar_allen.trees.heads import load_head_rules


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("heads", metavar="ZIP", help="NLTK's dependency_treebank.zip")
    parser.add_argument("--head-rules", default="english")
    args = parser.parse_args()
    with zipfile.ZipFile(args.heads) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".dp"))
        rows = [line.split() for name in names for line in archive.read(name).splitlines()]
    theirs = [int(row[2]) - 1 for row in rows if row]
    rules, trees = load_head_rules(args.head_rules), read_trees(args.treebank)
    ours = [head for tree in trees for head in dependencies(tree, rules)]
    tags = [tag for tree in trees for tag in tree.tags]
    missed = Counter(tag for tag, a, b in zip(tags, ours, theirs, strict=True) if a != b)
    results = {"words": len(ours), "agreement": 100 * (1 - missed.total() / len(ours))}
    report(results | {f"differences_at_{tag}": n for tag, n in missed.most_common(8)}, args.json)


if __name__ == "__main__":
    main()
