package hidden

import "unicode"

const (
	byteOrderMark = 0xFEFF
	blackFlag     = 0x1F3F4

	firstTag  = 0xE0000
	cancelTag = 0xE007F

	firstSelector            = 0xFE00
	textSelector             = 0xFE0E
	emojiSelector            = 0xFE0F
	firstIdeographicSelector = 0xE0100
	lastIdeographicSelector  = 0xE01EF

	rightToLeftEmbedding = 0x202B
	popDirection         = 0x202C
	leftToRightOverride  = 0x202D
	rightToLeftOverride  = 0x202E
	rightToLeftIsolate   = 0x2067
)

var zeroWidth = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x00AD, Hi: 0x00AD, Stride: 1}, // soft hyphen
		{Lo: 0x034F, Hi: 0x034F, Stride: 1}, // grapheme joiner
		{Lo: 0x115F, Hi: 0x1160, Stride: 1}, // Hangul fillers
		{Lo: 0x17B4, Hi: 0x17B5, Stride: 1}, // Khmer inherent vowels
		{Lo: 0x180E, Hi: 0x180E, Stride: 1}, // Mongolian vowel separator
		{Lo: 0x200B, Hi: 0x200D, Stride: 1}, // space, non-joiner, joiner
		{Lo: 0x2060, Hi: 0x2064, Stride: 1}, // word joiner, invisible operators
		{Lo: 0x206A, Hi: 0x206F, Stride: 1}, // deprecated format controls
		{Lo: 0x3164, Hi: 0x3164, Stride: 1}, // Hangul filler
		{Lo: 0xFEFF, Hi: 0xFEFF, Stride: 1}, // no-break space
		{Lo: 0xFFA0, Hi: 0xFFA0, Stride: 1}, // half-width Hangul filler
	},
	R32:         []unicode.Range32{{Lo: 0x1D173, Hi: 0x1D17A, Stride: 1}}, // musical format controls
	LatinOffset: 1,
}

func isInvisible(r rune) bool { return isZeroWidth(r) || isDirection(r) || isTag(r) || isSelector(r) }

func isZeroWidth(r rune) bool { return unicode.Is(zeroWidth, r) }

func isDirection(r rune) bool { return unicode.Is(unicode.Bidi_Control, r) }

func isTag(r rune) bool { return firstTag <= r && r <= cancelTag }

func isSelector(r rune) bool {
	return firstSelector <= r && r <= emojiSelector || firstIdeographicSelector <= r && r <= lastIdeographicSelector
}

func isRightToLeft(r rune) bool {
	return unicode.IsLetter(r) &&
		unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Adlam)
}

// usesZeroWidth says whether r is of a script that joins letters, or parts words, with such characters.
func usesZeroWidth(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsMark(r)) && !isInvisible(r) &&
		!unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Han, unicode.Inherited)
}
