#!/usr/bin/env python3
"""Makes Extended.ttf, which has the letters that Fredoka lacks, from Comfortaa Bold.

Usage: make-extended.py Comfortaa-Bold.ttf. It needs fontTools. Comfortaa is in Debian's fonts-comfortaa.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

LATIN, GREEK, CYRILLIC, PUNCTUATION = [(0x100, 0x250), (0x1E00, 0x1F00)], [(0x370, 0x400)], [(0x400, 0x530)], [(0x2010, 0x2120)]

here = Path(__file__).parent
main, font = TTFont(here / "Fredoka-Medium.ttf"), TTFont(sys.argv[1], recalcTimestamp=False)
wanted = {code for block in LATIN + GREEK + CYRILLIC + PUNCTUATION for code in range(*block)}
subsetter = subset.Subsetter(subset.Options(hinting=False, layout_features=[], name_IDs=[0, 1, 2, 4, 6]))
subsetter.populate(unicodes=wanted - set(main.getBestCmap()))
subsetter.subset(font)

# A larger em makes its small letters as tall as Fredoka's.
scale = font["OS/2"].sxHeight / main["OS/2"].sxHeight
font["head"].unitsPerEm = round(main["head"].unitsPerEm * scale)
font["hhea"].ascent = font["OS/2"].sTypoAscender = round(main["hhea"].ascent * scale)
font["hhea"].descent = font["OS/2"].sTypoDescender = round(main["hhea"].descent * scale)
font["hhea"].lineGap = font["OS/2"].sTypoLineGap = 0

# Its licence reserves the name Comfortaa for the unchanged font.
for record in font["name"].names:
    if record.nameID in (1, 4, 6):
        record.string = "SurefootExtended"
font.save(here / "Extended.ttf")
