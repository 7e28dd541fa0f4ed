import io
import unicodedata

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from sapar_allen.errors import InputError
from sapar_allen.files.lines import saved_lines
from sapar_allen.text.sentences import split_sentences
from sapar_allen.text.words import find_words
from sapar_allen.trees.escapes import plain_text
from tests.support import FIXTURES

FAMILY, THUMB, HEART, FLAG = "👩\u200d👩\u200d👧", "👍🏽", "❤\ufe0f", "🇳🇴"


def sentences(text):
    return list(split_sentences(io.StringIO(text, newline="")))


@pytest.mark.parametrize(
    "text, words",
    [
        ("“I don’t,” she said.", "“ I do n’t , ” she said ."),
        ("The U.S. can't pay $3.50 or 5%.", "The U.S. ca n't pay $ 3.50 or 5 % ."),
        ("Mr. Li's well-fed dogs' id--lost.", "Mr. Li 's well-fed dogs ' id -- lost ."),
        ("Li et al. say No. 1 is in Fig. 3. No.", "Li et al. say No. 1 is in Fig. 3 . No ."),
        ("``No,'' (see 8): so am I.", "`` No , '' ( see 8 ) : so am I ."),
        ("Up 1,000.5 in 1990-91... and/or not?", "Up 1,000.5 in 1990-91 ... and/or not ?"),
        ("THEY DON'T KNOW.", "THEY DO N'T KNOW ."),
        ("The cat'll eat it. I wanna go.", "The cat 'll eat it . I wan na go ."),
        ("She shouldn't've; cannot, dont.", "She should n't 've ; can not , do nt ."),
        ('He left—"for good"—on Monday.', 'He left — " for good " — on Monday .'),
        ("See example.com, Shop.Com and file.txt.", "See example.com , Shop.Com and file.txt ."),
        ("Ask a.b@c.org (https://c.org/a_(b)?q=1).", "Ask a.b@c.org ( https://c.org/a_(b)?q=1 ) ."),
        ("Up 1\\/2 -LRB- A\\*B -RRB- -LCB-.", "Up 1\\/2 -LRB- A\\*B -RRB- -LCB- ."),
        ("We chose plan B.", "We chose plan B ."),
        ("J. Smith and J.R. Lee met at 5pm.", "J. Smith and J.R. Lee met at 5 pm ."),
        ("A U.S.-based, non-U.S. firm, AT&T.", "A U.S.-based , non-U.S. firm , AT&T ."),
        ("'Tis the '80s, 'cause O'Hara said 'no'.", "'T is the '80s , 'cause O'Hara said ' no ' ."),
        ("It is -5 or .5 in C++, #1 at #home :)", "It is -5 or .5 in C++ , # 1 at #home :)"),
        (f"Yes{FAMILY}{THUMB} {HEART}{FLAG}!", f"Yes {FAMILY} {THUMB} {HEART} {FLAG} !"),
        ("Read/write 24hrs of the 70's, a .doc", "Read / write 24 hrs of the 70's , a .doc"),
        ("a zero\u200bwidth \u200b \ufeffword\u200d", "a zero\u200bwidth word\u200d"),
    ],
)
def test_words_are_split_as_in_the_treebank(text, words):
    assert find_words(text).words == words.split(" ")


@pytest.mark.parametrize(
    "marked",
    [
        'He said "Stop." |Mr. Li left the U.S. |The\nend came! |"Why?" she asked\n\n|A title',
        "It was late.|We went home to example.com at ten.",
        "The bridge fell in 1940.[12] |It was rebuilt.[3][citation needed] |Cars came.¹ |More did.",
        "We chose plan B. |It worked for J. Smith. |Take vitamin C. |Doctors do.",
        "Go to Mt. Fuji, Ft. Worth or 5 Elm St. in Salem, Mass. by Jan. 5. |Bring 2 lbs. of rice.",
        "See Sec. 4, Art. 12, pp. 3-4, ch. 2, Eq. 5 and Fig. S2 too.",
        "Buy approx. 5 in. boards. |No. |Stop.",
        "He lives on Elm St. |The house is red. |They came in. |5 people left.",
        "Steps:\n|1. Mix the flour\n|2. Bake it. |Then wait.\n",
        "- Serve\n  warm\n|• Eat\n|(a) Rest\n|iv. Go",
        "Steps: 1 cup. |2. Bake it.",
        "Introduction\n|Ferries leave at dawn, and they come\nback from Port\nErin at dusk.",
        "Why the ferry left early\n|The captain saw a storm.",
        "# Notes\n|on the ferry\n|-----\n|It left.",
        "Dear Ann,\n|The ferry left.",
        "You will find all of it on page\n12. |Read it, as I told President\nMary Lee.",
        '"Is it late?" said Ann. |“Is it?” Ann said.',
        '"Why?" Mr. Li asked softly. |"No!" |Ann said nothing.',
        '"Is it late?"\nAnn said. |He said, “Go. ” |Then he left. |"Fine." |"Good."',
        "It works (really!) and Yahoo! agrees... mostly. |mRNA does too. |Great :) |See you.",
        "JOHN: I went home\n|MARY: Why did you--\n|[00:01:23] Speaker 1: I was tired",
        "From: Ann Lee\n|To: Bob\n|Subject: the ferry",
        "**Note.** |This is bold. |_So is this._ |*Fine* by me.",
        '"Is it?" Ann quietly asked. |"No!" Ann\'s mother had said. |"Stop!" Captain Ahab roared.',
        "It sank.[4]:23 |It went.[^1] |It rose.[better source needed] |It sat.[when?] |It fell.",
        "Prop. 8 passed, by Thm. 2, cl. 5, Matt. 5:3 and Suppl. Fig. 2.",
        "It says:\n|1.1 The Buyer pays; and\n|1.2 The Seller ships.",
        "Steps:\n|-Open it\n|-Close it\n\n|Steps:\n|1.Open it\n|2.Close it",
        "Yesterday the United Nations Secretary General\nAntonio Guterres spoke to the press.",
        "Use React.Component here. |He got an A. |Mary ate figs, etc. |Nobody cared.",
        "i left. |then i slept. |why? |no idea",
        "We like the town. |buses come often. |food is cheap at approx. five min. away.",
        "The road . . . is open . . . I think. |It ends here . . . . |We stop.",
        "The tax (it fell in May.) was paid. |She said, 'Go.' she said.",
        "1) Peel it |2) Boil it\n\n|a. Cut it |b. Fold it\n\n|1. Turn to page 2. |Then read.",
        "• 4. Sweep the floor\n|• 5. Mop it |• 6. Rest",
        "At 5 a.m. Mr. Li woke. |The shop opens at 9 a.m. |Mrs. Ray runs it.",
        "It was x = 1. |Later it was x = 2. |Steps: |1. Wash it |2. Dry it",
        'It read "Keep out." in red. |The mean (std. dev. of 3) rose.',
        "I live in Spain. |cars are few.",
        "Yesterday at 5 p.m. Dr. Ray called. |In other regards, Rome wins.",
        "It is Monday.|Mr. Li paid 1,000.|That is a lot.",
        "See http://a.org/b |It helps. |Best regards, |Ann Lee",
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_sentences_end_where_the_bars_are(marked, end, tmp_path):
    (tmp_path / "in").write_bytes(marked.replace("|", "").replace("\n", end).encode())
    found = [" ".join(x.text.split()) for x in split_sentences(saved_lines(tmp_path / "in"))]
    assert found == [" ".join(x.split()) for x in marked.split("|")]


@pytest.mark.parametrize(
    "typed, plain",
    [
        ("The oﬃce ﬂoor is ﬁne.", "The office floor is fine."),
        ("A cafe\u0301 can\u00adnot sh\u200but.", "A café cannot shut."),
        ("We can`t, O`Hara won\x92t, it´s Bo\x92s.", "We can't, O'Hara won't, it's Bo's."),
        (
            "A gov-\r\nern\u00ad\nment of self-\nmade, long-\ning men",
            "A government of self-made, longing men",
        ),
        ("An anti-\nNazi, 10-\nyear, up-to-\ndate plan", "An anti-Nazi, 10-year, up-to-date plan"),
        (
            "> We left at\n> dawn\n>\n> > It was\n>> late\nYes",
            "We left at dawn\n\nIt was late\n\nYes",
        ),
    ],
)
def test_the_model_reads_the_plain_form(typed, plain):
    def read(text):
        return [list(map(plain_text, sentence.found.words)) for sentence in sentences(text)]

    assert read(typed) == read(plain)


def test_the_share_of_sentences_found_whole_stays_above_a_floor():
    """It was 38 of 45. The text is dense with abbreviations, and no rule was made for it."""
    written = (FIXTURES / "accuracy/sentences.txt").read_text("utf-8")
    paragraphs = [paragraph.splitlines() for paragraph in written.split("\n\n")]
    expected = {sentence for paragraph in paragraphs for sentence in paragraph}
    found = {sentence.text for sentence in sentences("\n\n".join(map(" ".join, paragraphs)))}
    assert len(found & expected) / len(expected) >= 0.8


def test_a_comparison_is_no_quoted_mail():
    assert sentences("We saw\n> 5 birds.")[0].found.words == ["We", "saw", ">", "5", "birds", "."]


def test_a_sentence_knows_its_line():
    assert [x.line for x in sentences("One. Two\r\nlines. Three?\n\n\nFour")] == [1, 1, 2, 5]


BITS = [*" \n\t\r.?!,'\"“”’()[]-—…@/:1a\u00a0\u2028\u200b\u200d\ufeff\u0301\x1c", "\r\n", "\n\n"]
BITS += [
    "Mr.",
    "The",
    "n't",
    "U.S.",
    "1.",
    "[3]",
    "http://",
    "said",
    FAMILY,
    THUMB,
    FLAG,
    "。",
    "-----",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(BITS) | st.characters(codec="utf-8"), max_size=40).map("".join))
def test_offsets_slice_back_and_no_visible_character_is_lost(text):
    def is_visible(x):
        hidden = unicodedata.category(x) in ("Cc", "Cf") or regex.match(r"\p{DI}|\p{Cf}", x)
        return x == "\x92" or not (x.isspace() or hidden)

    text = text.replace(">", "")  # it may mark quoted mail
    covered, position = set(), 0
    for sentence in sentences(text):
        assert text[sentence.start :].startswith(sentence.text)
        for word, offset in zip(*sentence.found, strict=True):
            start = sentence.start + offset
            assert start >= position and text[start : start + len(word)] == word
            assert any(map(is_visible, word)) and word.strip() == word
            position = start + len(word)
            covered |= set(range(start, position))
    assert {k for k, x in enumerate(text) if is_visible(x)} <= covered


def test_a_segmenter_gives_the_words_and_may_not_lose_any():
    found = list(split_sentences(["他说：“好。”我 走！\n"], list))
    assert [x.found.words for x in found] == [list("他说：“好。”"), list("我走！")]
    with pytest.raises(InputError, match="dropped text"):
        find_words("我们走", lambda text: ["我", "走"])


@pytest.mark.parametrize(
    "text, words",
    [
        ("If a != b or c<=d, call os.path.join().", "If a != b or c <= d , call os.path.join() ."),
        ("Edit ~/.ssh/config or /etc/hosts.", "Edit ~/.ssh/config or /etc/hosts ."),
        ("Pass --dry-run (--force too).", "Pass --dry-run ( --force too ) ."),
        ("He left--quickly --and ran.", "He left -- quickly -- and ran ."),
        ("Good --really good --out=a.txt", "Good -- really good --out=a.txt"),
        ("‘The boys’ cabin’ and '$5 a coin'", "‘ The boys ’ cabin ’ and ' $ 5 a coin '"),
        ("We kept singin' and dancin’.", "We kept singin' and dancin’ ."),
        ("Say 'come to Berlin' or 'begin'.", "Say ' come to Berlin ' or ' begin ' ."),
    ],
)
def test_code_and_a_dropped_g_stay_one_word(text, words):
    assert find_words(text).words == words.split()


@pytest.mark.parametrize(
    "marked",
    [
        "Sales rose in the U.K.|Analysts expect more.",
        "She moved to the U.S.|Friends were sad.",
        "He served in the U.S. Marines for a year.",
        "Members of the U.S. Marines said so.",
        "Bake it until 6 p.m.|Serve it warm.",
        "We open at 6 p.m. Monday and close at 9 p.m. New York time.",
        "At 6 p.m. Ann left.",
    ],
)
def test_a_sentence_can_end_with_a_country_or_a_time_of_day(marked):
    assert [cut.text for cut in sentences(marked.replace("|", " "))] == marked.split("|")
