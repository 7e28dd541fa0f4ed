"""The Johns Hopkins 2005 split of the Arabic Treebank, which no ranges can state."""

# How each part's file names begin.
PARTS = (r"\d{8}_AFP_ARB", r"UMAAH_UM\.ARB", r"ANN\d{8}")
# Each part's test set runs from this name to its end.
_FIRST_TEST = (
    "20001115_AFP_ARB.0138.tree",
    "UMAAH_UM.ARB_backissue_34-a.0020.tree",
    "ANN20021115.0036.tree",
)
# The dev set: a prefix, then the numbers of its files.
_DEV_TABLE = """
20000715_AFP_ARB 6 12 13 23 32 33 41 56 59 64 81
20000815_AFP_ARB 25 37 38 41 42 53 67 70 86 94 111 124 125 140 155
20000915_AFP_ARB 1 4 24 30 32 59 73 74 77
20001015_AFP_ARB 4 16 28 31 37 39 44 53 65 68 74 79 93 95 102 103 106 110 121 124
20001015_AFP_ARB 128 131 167 168 180 190 199 226 229
20001115_AFP_ARB 3 13 14 35 37 39 72 105 107 123 136
UMAAH_UM.ARB_20020120-a 2
UMAAH_UM.ARB_20020127-e 24
UMAAH_UM.ARB_20020217-a 10
UMAAH_UM.ARB_20020224-a 5
UMAAH_UM.ARB_20020303-a 20
UMAAH_UM.ARB_20020310-a 4
UMAAH_UM.ARB_20020317-e 30
UMAAH_UM.ARB_20020331-a 3
UMAAH_UM.ARB_20020407-a 559
UMAAH_UM.ARB_20020428-e 9
UMAAH_UM.ARB_20020519-e 31
UMAAH_UM.ARB_20020526-a 24
UMAAH_UM.ARB_20020609-a 6 24
UMAAH_UM.ARB_20020616-a 5
UMAAH_UM.ARB_20020623-a 5
UMAAH_UM.ARB_20020707-a 8
UMAAH_UM.ARB_20020714-a 11
UMAAH_UM.ARB_20020728-a 18
UMAAH_UM.ARB_20020811-a 19
UMAAH_UM.ARB_20020811-e 23
UMAAH_UM.ARB_20020915-a 22
UMAAH_UM.ARB_20020929-a 17
UMAAH_UM.ARB_backissue_01-a 24
UMAAH_UM.ARB_backissue_02-a 20 39
UMAAH_UM.ARB_backissue_05-a 6
UMAAH_UM.ARB_backissue_05-e 9
UMAAH_UM.ARB_backissue_08-a 21 22
UMAAH_UM.ARB_backissue_09-a 17
UMAAH_UM.ARB_backissue_10-e 3
UMAAH_UM.ARB_backissue_11-a 25
UMAAH_UM.ARB_backissue_12-a 6 8
UMAAH_UM.ARB_backissue_13-a 14
UMAAH_UM.ARB_backissue_16-a 8
UMAAH_UM.ARB_backissue_17-a 2 12 14
UMAAH_UM.ARB_backissue_21-a 6
UMAAH_UM.ARB_backissue_23-a 20
UMAAH_UM.ARB_backissue_24-a 6 12 24
UMAAH_UM.ARB_backissue_27-a 22
UMAAH_UM.ARB_backissue_29-e 15
UMAAH_UM.ARB_backissue_30-a 16
UMAAH_UM.ARB_backissue_31-a 13
UMAAH_UM.ARB_backissue_33-e 9
ANN20020115 10 23 58 67 86 94 108
ANN20020215 10 20 38 40 55 93
ANN20020315 10 34 47 54 71 99
ANN20020415 20 22 44 68
ANN20020515 3 40 62 66
ANN20020615 4 33 38 42 99 101
ANN20020715 19 21 30 33 48
ANN20020815 12 36 57 79
ANN20020915 2 7 17 18 56 61
ANN20021015 18 28 47 72 81 83
ANN20021115 20
"""
_DEV = {
    f"{prefix}.{int(number):04}.tree".lower()
    for prefix, *numbers in map(str.split, _DEV_TABLE.strip().splitlines())
    for number in numbers
}


def split_of(part: int, file_name: str) -> str:
    """Return "train", "dev" or "test" for a file of part 1, 2 or 3."""
    name = file_name.lower()
    if name >= _FIRST_TEST[part - 1].lower():
        return "test"
    return "dev" if name in _DEV else "train"
