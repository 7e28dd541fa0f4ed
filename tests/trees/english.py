"""Small trees, one for each construction. The tests of dependencies and of clauses share them."""

from sapar_allen.trees.syntax import parse_trees

_WRITTEN = {
    "object": "(S (NP-SBJ (PRP$ My) (JJ old) (NN dog)) (VP (VBD gave) (NP (PRP me)) (NP (DT a) "
    "(NN bone)) (NP-TMP (NN today))) (. .))",
    "passive": "(S (NP-SBJ (DT The) (NN door)) (VP (VBZ has) (RB not) (VP (VBN been) (VP "
    "(VBN painted) (PP (IN by) (NP-LGS (NNP Ann) (NNP Lee)))))))",
    "copula": "(S (NP-SBJ (PRP She)) (VP (VBZ is) (RB not) (NP-PRD (NP (DT a) (NN friend)) "
    "(PP (IN of) (NP (PRP ours))))))",
    "existential": "(S (NP-SBJ (EX There)) (VP (VBZ is) (NP-PRD (DT no) (NN milk))))",
    "relative": "(S (NP-SBJ (NP (DT The) (NN book)) (SBAR (WHNP (WDT that)) (S (NP-SBJ (PRP I)) "
    "(VP (VBD read))))) (VP (VBD fell)))",
    "stranded": "(SBARQ (WHNP (WP Who)) (SQ (VBD did) (NP-SBJ (PRP you)) (VP (VB talk) "
    "(PP-CLR (IN to)))) (. ?))",
    "subject question": "(SBARQ (WHNP (WP Who)) (SQ (VP (VBD won))) (. ?))",
    "copular question": "(SBARQ (WHNP (WP What)) (SQ (VBZ is) (NP-SBJ (PRP$ your) (NN name))) "
    "(. ?))",
    "control": "(S (NP-SBJ (PRP I)) (VP (VBP want) (S (VP (TO to) (VP (VB buy) (NP (NN tea)))))))",
    "raising": "(S (NP-SBJ (PRP We)) (VP (VBD wanted) (S (NP-SBJ (PRP him)) (VP (TO to) "
    "(VP (VB go))))))",
    "verbs": "(S (NP-SBJ (PRP They)) (VP (VBD bought) (CC and) (VBD sold) (NP (NNS shares))))",
    "passive verbs": "(S (NP-SBJ (PRP It)) (VP (VBD was) (VP (VP (VBN washed)) (CC and) "
    "(VP (VBN dried)))))",
    "list": "(NP (NP (NN tea)) (, ,) (NP (NN milk)) (CC and) (NP (NN sugar)))",
    "adverbial": "(S (SBAR-ADV (IN If) (S (NP-SBJ (PRP it)) (VP (VBZ rains)))) (, ,) (VP (VB stay) "
    "(PP-PRP (IN because) (IN of) (NP (PRP me)))) (. .))",
    "complement": "(S (NP-SBJ (PRP He)) (VP (VBD said) (SBAR (IN that) (S (NP-SBJ (PRP we)) "
    "(VP (VBD lost))))))",
    "extraposed": "(S (NP-SBJ (PRP It)) (VP (VBZ is) (ADJP-PRD (JJ hard)) (S (VP (TO to) "
    "(VP (VB sleep))))))",
    "free relative": "(S (NP-SBJ (PRP I)) (VP (VBD ate) (SBAR-NOM (WHNP (WP what)) (S "
    "(NP-SBJ (PRP you)) (VP (VBD made))))))",
    "clausal predicate": "(S (NP-SBJ (NN Truth)) (VP (VBZ is) (SBAR-PRD (IN that) (S (NP-SBJ "
    "(NN nobody)) (VP (VBD came))))))",
    "deadline": "(S (NP-SBJ (PRP It)) (VP (VBD was) (ADVP (RB no) (RBR longer)) (VP (VBN done) "
    "(PP (IN by) (NP (NNP Friday))))))",
    "quotation": "(S (`` ``) (S-TPC (NP-SBJ (PRP I)) (VP (VBP am) (ADJP-PRD (JJ tired)))) (, ,) "
    "('' '') (NP-SBJ (PRP she)) (VP (VBD said)))",
    "participle": "(NP (NP (NP (NNP Ann) (POS 's)) (NN song)) (VP (VBN sung) (ADVP (RB well))))",
}
TREES = {name: parse_trees(f"(TOP {text})")[0] for name, text in _WRITTEN.items()}
