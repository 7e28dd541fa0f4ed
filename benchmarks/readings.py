"""Ten textbook ambiguities: are both meanings among a model's first three readings?

A meaning is a phrase that only it has, or the lack of that phrase.
"""

import argparse

from sapar_allen import Parser

AMBIGUITIES = [  # a sentence, and a label with its words
    ("The guard watched the thief with binoculars.", "NP", "the thief with binoculars"),
    ("They fed her dog biscuits.", "NP", "her dog biscuits"),
    ("We invited young men and women.", "NP", "young men"),
    ("Visiting relatives can be boring.", "VP", "Visiting relatives"),
    ("They are cooking apples.", "VP", "cooking apples"),
    ("She said that he left yesterday.", "VP", "left yesterday"),
    ("We heard her cry.", "NP", "her cry"),
    ("He put the box on the table in the kitchen.", "NP", "the box on the table"),
    ("I met the son of the doctor who won.", "NP", "the doctor who won"),
    ("She looked up the street.", "PP", "up the street"),
]
PLAIN = ["The ferry left.", "Birds sang.", "She bought a red car.", "The old dog ate the bread."]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model")
    parser, found = Parser.load(options.parse_args().model), 0
    for sentence, label, text in AMBIGUITIES:
        result = parser.parse(sentence, readings=3)
        has_it = [
            any(
                (one["label"], " ".join(result.tokens[one["start"] : one["end"]])) == (label, text)
                for one in reading["constituents"]
            )
            for reading in result.readings or ()
        ]
        found += len(set(has_it)) == 2
        print("both" if len(set(has_it)) == 2 else "one ", sentence)
        for reading in result.readings or ():
            print(f"       {reading['probability']:.5f} {reading['difference'] or reading['tree']}")
    print(f"both meanings: {found} of {len(AMBIGUITIES)}")
    for sentence in PLAIN:
        print(len(parser.parse(sentence, readings=3).readings or ()), "for", sentence)


if __name__ == "__main__":
    main()
