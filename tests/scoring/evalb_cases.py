"""Sentence pairs with the results of EVALB and EVALB_SPMRL.

A result is "error", "skip", or matched/gold/predicted brackets, crossings, and correct tags/words.
It is one result for all four rule sets, or one each for collins, nk, spmrl and spmrl_nk.
"""

CATS = "(TOP (S (NP (NNS Cats)) (VP (VBP nap)) (. .)))"
BARE = "(S (NP (NNS Cats)) (VP (VBP nap)))"


def by_program(evalb, spmrl):
    return evalb, evalb, spmrl, spmrl


CASES = {
    "punctuation attached elsewhere": (
        CATS,
        "(TOP (S (NP (NNS Cats)) (VP (VBP nap) (. .))))",
        by_program("3/3/3 0 2/2", "2/3/3 0 3/3"),
    ),
    "punctuation mistagged": (
        CATS,
        CATS.replace("(. .)", "(NN .)"),
        by_program("error", "3/3/3 0 2/3"),
    ),
    "PU attached elsewhere": (
        "(TOP (IP (NP (NN 猫)) (VP (VV 睡)) (PU 。)))",
        "(TOP (IP (NP (NN 猫)) (VP (VV 睡) (PU 。))))",
        "2/3/3 0 3/3",
    ),
    "ADVP and PRT": (
        "(TOP (VP (VB Sit) (PRT (RP up))))",
        "(TOP (VP (VB Sit) (ADVP (RB up))))",
        ("2/2/2 0 1/2", "2/2/2 0 1/2", "1/2/2 0 1/2", "2/2/2 0 1/2"),
    ),
    "function tags": (
        "(TOP (S (NP-SBJ=2 (NNS-X Cats)) (VP (VBP nap))))",
        f"(TOP {BARE})",
        by_program("3/3/3 0 1/2", "3/3/3 0 2/2"),
    ),
    "label with a bar": (
        "(TOP (VP (VB Sit) (ADVP|PRT (RP up))))",
        "(TOP (VP (VB Sit) (ADVP (RP up))))",
        "1/2/2 0 2/2",
    ),
    "duplicates": ("(TOP (NP (NP (NP (NNS cats)))))", "(TOP (NP (NP (NNS cats))))", "2/3/2 0 1/1"),
    "unlabelled root": (f"( {BARE})", f"(TOP {BARE})", by_program("3/4/3 0 2/2", "3/3/3 0 2/2")),
    "ROOT": (f"(ROOT {BARE})", f"(ROOT {BARE})", by_program("4/4/4 0 2/2", "3/3/3 0 2/2")),
    "S1": (f"(S1 {BARE})", f"(S1 {BARE})", ("4/4/4 0 2/2", *["3/3/3 0 2/2"] * 3)),
    # EVALB_SPMRL enters this length mismatch as a complete match. We call it an error.
    "trace in gold": (
        "(TOP (S (NP (-NONE- *)) (VP (VB Sit) (ADVP (RB here)))))",
        "(TOP (S (VP (VB Sit) (ADVP (RB here)))))",
        by_program("3/3/3 0 2/2", "error"),
    ),
    "empty prediction": (CATS, "(())", "skip"),
    "blank prediction": (CATS, "", "skip"),
    "another word": (CATS, CATS.replace("Cats", "Dogs"), "error"),
    "only punctuation": ("(TOP (X (. .)))", "(TOP (X (. .)))", by_program("skip", "1/1/1 0 1/1")),
    "no brackets": ("(TOP (UH Hi))", "(TOP (UH Hi))", "0/0/0 0 1/1"),
    "crossing": (
        "(TOP (S (NP (DT a) (NN b)) (VP (VB c) (NN d))))",
        "(TOP (S (DT a) (X (X (NN b) (VB c))) (NN d)))",
        "1/3/3 2 4/4",
    ),
    "quote repair": (
        "(TOP (NP (NP (NNS cats) (POS ')) (NNS toys)))",
        "(TOP (NP (NP (NNS cats)) ('' ') (NNS toys)))",
        ("error", *["1/2/2 0 2/3"] * 3),
    ),
    "bracket tags": (
        "(TOP (NP (-LRB- -LRB-) (NN a)))",
        "(TOP (NP (-RRB- -LRB-) (NN a)))",
        by_program("1/1/1 0 1/2", "1/1/1 0 2/2"),
    ),
    "features": (
        "(TOP (NP##c=1## (NN##n=s## a)))",
        "(TOP (NP (NN a)))",
        by_program("0/1/1 0 0/1", "1/1/1 0 1/1"),
    ),
    # EVALB_SPMRL enters this one twice, as valid. We call it an error.
    "one gold word, two predicted": ("(TOP (NP (NN a)))", "(TOP (NP (NN a) (NN b)))", "error"),
    "bracket over punctuation": (
        "(TOP (S (NP (NN a)) (PRN (, ,)) (VP (VB b))))",
        "(TOP (S (NP (NN a)) (, ,) (VP (VB b))))",
        by_program("3/3/3 0 2/2", "3/4/3 0 3/3"),
    ),
}
