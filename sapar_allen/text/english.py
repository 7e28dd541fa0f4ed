"""The lists of English words that the splitting of words and sentences consults."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Abbreviations, less their full stop. These lead up to something, so they never end a sentence.
LEADING = _set("""
Mr Mrs Ms Mx Messrs Mme Mlle Dr Drs Prof Profs Rev Fr Hon Pres Gov Govs Sen Sens Rep Reps Amb Atty
Gen Col Lt Lieut Maj Capt Cmdr Cdr Adm Sgt Cpl Pvt Brig Supt Insp Det Msgr Mt Mts Ft Ste Asst
PS P.S PVT
MR MRS DR mr mrs dr e.g i.e E.g I.e eg ie cf Cf viz vs Vs v approx Approx ca incl excl esp
""")
# These are abbreviations wherever they stand, and can end a sentence.
ABBREVIATIONS = _set("""
Jr Sr Esq Ph.D Inc Corp Co Cos Ltd Bros Assn Assoc Dept Univ Inst Govt Intl Natl Mfg INC CORP LTD
St Sts Ave Av Blvd Rd Ln Ct Pl Sq Hwy Pkwy Rte Terr Apt Bldg Rm Ctr Pk Pt Twp
Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Mon Tue Tues Wed Thu Thur Thurs Fri
Ala Ariz Ark Calif Cal Colo Conn Del Fla Ga Ill Ind Kan Kans Ky La Md Mass Mich Minn Miss Mo Mont
Neb Nev Okla Ore Pa Tenn Tex Va Vt Wash Wis Wisc Wyo Ont Que Cir Supp Suppl Stat Civ Crim Evid
etc al ibid Ibid op cit seq pp eds dept govt inc corp misc resp spp subsp ave blvd
lb lbs oz qt tsp tbsp Tbsp ft yd yds sq cu hr hrs yr yrs wk wks pkg doz
appt asst attn amt acct assoc bldg mfr mgmt qty univ intl natl
""")
# These, in any letter case, are abbreviations only before a number, as in `No. 5` and `Fig. S2`.
BEFORE_A_NUMBER = _set("""
no nos nr num fig figs eq eqs eqn tab tbl vol vols ch chap chaps sec secs sect art arts para paras
par pg p pt pts ref refs ex ed ver rev app appx suppl supp ext tel ph apt ste rm fl bk op c b d
fn n est max min avg jan feb mar apr jun jul aug sep sept oct nov dec sat sun rs
n° nº
prop thm lem cor def defn alg reg regs cl cls subsec sched exh amend const proc res ser pl illus
exod lev deut ps psa prov eccl isa jer ezek matt rom gal eph heb
""")
# These are abbreviations only between a number and a lower-case word, as in `5 in. tall`.
UNITS = _set("in mi min mins sec secs gal pt mo mos km cm mm m kg g mg ml l mph deg")

# With a capital letter, such a word shows that a sentence begins. No name is among them.
OPENERS = _set("""
the a an this that these those there here it he she we they you my our your his her its their
but and so yet or if when while where what why how who which although though because since after
before as at in on for from with by to then now however also thus please thanks some many most all
each every both no not yes one do does did is are was were can could would should have has had
nobody nothing none everyone everybody everything someone somebody something anyway finally later
""")
# A line that ends in such a word runs on.
DANGLING = _set("""
the a an of in on at to for from with by and or but nor as than that which whose is are was were be
been has have had will would my our your his its their into about between said
""")
SPEECH_VERBS = _set("""
said says asked asks replied replies answered cried shouted whispered exclaimed demanded called
yelled screamed muttered murmured added continued wondered inquired enquired snapped gasped sighed
laughed repeated insisted protested thought wrote writes roared sobbed growled hissed begged pleaded
barked bellowed shrieked groaned moaned stammered queried retorted echoed urged teased joked
""")
AUXILIARIES = _set("is are was were do does did have has had can could will would should")
# Such a word goes on with a time of day, as in `6 p.m. Monday`.
DAYS_AND_ZONES = _set("""
monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays
fridays saturdays sundays mon tue tues wed thu thur thurs fri sat sun january february march april
may june july august september october november december jan feb mar apr jun jul aug sep sept oct
nov dec christmas easter eastern central mountain pacific atlantic greenwich
""")
PREPOSITIONS = _set("to in with at as from after again aloud back when while and")
DOMAINS = _set("com org net edu gov mil int io co uk de txt pdf doc docx xls csv html js py exe")

# Words that the Penn Treebank writes as two, and the same with the apostrophe left out.
FUSED = {
    parts.replace("|", ""): parts.index("|")
    for parts in [
        "can|not",
        "gon|na",
        "wan|na",
        "got|ta",
        "gim|me",
        "lem|me",
        "out|ta",
        "'t|is",
        "'t|was",
        "y'|all",
        "d'|ye",
        "do|nt",
        "does|nt",
        "did|nt",
        "ca|nt",
        "wo|nt",
        "ai|nt",
        "is|nt",
        "are|nt",
        "was|nt",
        "were|nt",
        "has|nt",
        "have|nt",
        "had|nt",
        "could|nt",
        "would|nt",
        "should|nt",
        "i|m",
        "i|ve",
        "you|re",
        "you|ve",
        "you|ll",
        "they|re",
        "they|ve",
        "they|ll",
        "we|ve",
        "that|s",
        "what|s",
        "there|s",
        "he|s",
        "she|s",
    ]
}
