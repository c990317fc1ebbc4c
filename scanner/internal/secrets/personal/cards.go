package personal

import (
	"slices"
	"strings"

	"agy-audit/internal/lazy"
)

var (
	cardShape = newShape(`\b(?:\d{4}(?:[ -]\d{4}){3}|\d{4}[ -]\d{6}[ -]\d{4,5}|\d{14,16})\b`, digits+" -", 14, 14, digits)
	// cardWords must introduce a number that is not in groups: one ID in ten passes the checksum.
	cardWords = lazy.Regexp(`(?i)card|\b(?:visa|amex|pan|cc|credit|debit|karte|carte|tarjeta)\b|thẻ|卡`)

	groupBefore = lazy.Regexp(`(?:[\da-f]{4}-|\d\.|[A-Z\d]{2}\d\d )$`)
	groupAfter  = lazy.Regexp(`^(?:[-.]\d| \d{4}\b)`)
)

// networks gives the starts and the length of each network's numbers.
var networks = []struct {
	name   string
	length int
	starts []string
}{
	{"Visa", 16, []string{"4"}},
	{"Mastercard", 16, []string{"51", "52", "53", "54", "55", "222", "223", "23", "24", "25", "26", "270", "271", "2720"}},
	{"American Express", 15, []string{"34", "37"}},
	{"Discover", 16, []string{"6011", "64", "65"}},
	{"JCB", 16, []string{"35"}},
	{"UnionPay", 16, []string{"62"}},
	{"Diners Club", 14, []string{"30", "36", "38"}},
	{"NAPAS", 16, []string{"9704"}},
}

// testCards are the starts of numbers that payment processors publish for testing,
// and that isRegular does not catch.
var testCards = strings.Fields(`
	40000 4005519 4009348 40120 4012888 4035501 4166676 4217651 4263982 4444333 4462030 4484070 4500600 4532015112830366
	4544249 4571000 4607000 4646464 4659105 4711100 4761739 4811111 4911830 4917300 4917484 4917610 4929000 4977949 4988080 4988438
	5100060 5100290 5101180 5103221 5105105 5123450 5123456 5200828 5204740 5204247 5424000 5425233 5436031 5454545 5500000 5555 5577000 5585558
	222300 222240 222242 222100
	340000 343434 370000 371449 371881 374245 374251 375987 376680 378282 378734
	601100 601111 601160 601198 644564 353011 356600 356999 620000 620550 622126 624303 625094 626200
	305693 385200 360066 360705 362272 970400`)

func findCards(l *line) (found []Match) {
	for _, bounds := range cardShape.findAll(l.text) {
		written := l.text[bounds[0]:bounds[1]]
		number := compact(written)
		network := networkOf(number)
		if network == "" || !passesLuhn(number) || isRegular(number) || hasPrefixIn(number, testCards) || continues(l.text, bounds) {
			continue
		}
		if len(written) > len(number) || l.says(cardWords()) {
			found = append(found, Match{Kind: "card", Issuer: network, Parts: []Part{l.part(bounds)}})
		}
	}
	return found
}

// continues is true for digits that are part of something longer, such as a UUID, a decimal or an IBAN.
func continues(text []byte, bounds []int) bool {
	const reach = 6
	return groupBefore().Match(text[max(0, bounds[0]-reach):bounds[0]]) || groupAfter().Match(text[bounds[1]:min(len(text), bounds[1]+reach)])
}

func networkOf(number string) string {
	for _, network := range networks {
		if len(number) == network.length && hasPrefixIn(number, network.starts) {
			return network.name
		}
	}
	return ""
}

func hasPrefixIn(number string, starts []string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(number, start) })
}

func passesLuhn(number string) bool {
	sum := 0
	for i := range len(number) {
		digit := int(number[len(number)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}
