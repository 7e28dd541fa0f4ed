"""The units and indices of syntactic complexity of Lu (2010), as patterns and ratios.

Xiaofei Lu, "Automatic analysis of syntactic complexity in second language writing", International
Journal of Corpus Linguistics 15(4).

The patterns for verb phrases, T-units, coordinate phrases and complex nominals are Lu's, as in his
L2 Syntactic Complexity Analyzer (L2SCA), some with small changes. So is the way in which the counts
are put together. Those for words, finite verbs and commands are our own reading of the paper.
"""

_SENTENCE = "S|SBARQ|SINV|SQ"
_FINITE = "MD|VBD|VBP|VBZ"
# A finite verb, or a verb phrase that has one, or conjoined verb phrases that have.
_HAS_TENSE = f"[< {_FINITE} | < (VP [< {_FINITE} | < (VP < {_FINITE}) !< TO|VB|VBG|VBN])]"
_FINITE_CLAUSE = f"S|SINV|SQ {_HAS_TENSE}"
_COMMAND = "S [> ROOT | > (S > ROOT !< VP)] < (VP [< VB | <, (VP < VB)] !< TO|MD)"
_DEPENDENT_CLAUSE = f"SBAR < ({_FINITE_CLAUSE})"
# A sentence's top clause, and each main clause that is joined to an earlier one.
_T_UNIT = f"{_SENTENCE} [> ROOT | $-- {_SENTENCE} !>> SBAR|VP]"
_WORD_TAGS = (
    "CC|CD|DT|EX|FW|IN|JJ|JJR|JJS|LS|MD|NN|NNP|NNPS|NNS|PDT|POS|PRP|PRP$|RB|RBR|RBS|RP|SYM|TO|UH|"
    "VB|VBD|VBG|VBN|VBP|VBZ|WDT|WP|WP$|WRB|ADD|AFX|GW"
)
_MODIFIER = "JJ|POS|PP|S|VBG"  # an adjective, a possessive, a preposition, a clause, a participle
_APPOSITION = "NP $-- (NP !$+ CC)"  # it comes after a noun phrase that no conjunction follows
_COMPLEX_NOMINALS = (
    # A noun phrase with a modifier or an apposition, unless it is only a part of another.
    f"NP [<< {_MODIFIER} | << ({_APPOSITION})] !> NP",
    # A clause that is a subject or an object.
    "SBAR [< WHNP | <, (IN < that|That|for|For) | <, S] [$+ VP | > VP]",
    # A gerund or an infinitive that is a subject.
    "S < (VP < VBG|TO) $+ VP",
)

COUNTS = {
    "W": f"{_WORD_TAGS} < __",
    "S": "TOP !> __",
    "VP": f"VP > S|SINV|SQ || {_FINITE} > (SQ !< VP)",
    # A fragment that the writer gave as a sentence is a clause and a T-unit.
    "C": f"{_FINITE_CLAUSE} || {_COMMAND} || FRAG > ROOT !<< ({_FINITE_CLAUSE})",
    "T": f"{_T_UNIT} || FRAG > ROOT !<< ({_T_UNIT})",
    "DC": _DEPENDENT_CLAUSE,
    "CT": f"{_T_UNIT} << ({_DEPENDENT_CLAUSE})",
    "CP": "ADJP|ADVP|NP|VP < CC",
    "CN": " || ".join(_COMPLEX_NOMINALS),
}

# Each index is one count over another.
RATIOS = {"MLS": ("W", "S"), "MLT": ("W", "T"), "MLC": ("W", "C")}
for _name in ("C/S", "VP/T", "C/T", "DC/C", "DC/T", "T/S", "CT/T", "CP/T", "CP/C", "CN/T", "CN/C"):
    _above, _below = _name.split("/")
    RATIOS[_name] = _above, _below
