package personal

import (
	"bytes"
	"slices"
	"strings"
)

// shortestAccount is the fewest digits in a card number or an IBAN.
const shortestAccount = 12

var ibanShape = newShape(`\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b`, capitals+digits+" ", 15, 2, capitals)

// ibanCountries lists the countries by the length of their IBANs (ISO 13616).
var ibanCountries = map[int]string{
	15: "NO", 16: "BE", 18: "DK FI FO GL NL", 19: "MK SI", 20: "AT BA EE KZ LT LU XK", 21: "CH HR LI LV",
	22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ", 24: "AD CZ ES MD PK RO SA SE SK TN VG", 25: "PT",
	26: "IS TR", 27: "FR GR IT MC MR SM", 28: "AL AZ BY CY DO GT HU LB PL SV", 29: "BR EG PS QA UA",
	30: "JO KW MU", 31: "MT SC", 32: "LC",
}

// sampleIBANs are the examples of the IBAN registry and of payment processors, which manuals repeat.
var sampleIBANs = strings.Fields(`
	AT611904300234573201 AE070331234567890123456 BE68539007547034 BE71096123456769 BE62510007547061 BR1800360305000010009795493C1
	CH9300762011623852957 CZ6508000000192000145399 DE89370400440532013000 DE75512108001245126199 DE44500105175407324931
	DE02120300000000202051 DE12500105170648489890 DE91100000000123456789 DK5000400440116243 EE382200221020145685
	ES9121000418450200051332 ES7921000813610123456789 FI2112345600000785 FR1420041010050500013M02606 FR7630006000011234567890189
	GB29NWBK60161331926819 GB82WEST12345698765432 GB33BUKB20201555555555 GB94BARC10201530093459 GR1601101250000000012300695
	HR1210010051863000160 HU42117730161111101800000000 IE29AIBK93115212345678 IT60X0542811101000000123456 LT121000011101001000
	LU280019400644750000 LV80BANK0000435195001 NL91ABNA0417164300 NL39RABO0300065264 NO9386011117947 PL61109010140000071219812874
	PT50000201231234567890154 RO49AAAA1B31007593840000 SA0380000000608010167519 SE4550000000058398257466 SE3550000000054910000003
	SI56263300012039086 SK3112000000198742637541 TR330006100519786457841326`)

func findIBANs(l *line) (found []Match) {
	for _, bounds := range ibanShape.findAll(l.text) {
		written := l.text[bounds[0]:bounds[1]]
		country := string(written[:2])
		// A word in capitals that follows, such as a currency, looks like one more group.
		length := ibanLength(country)
		for len(compact(written)) > length && bytes.Contains(written, []byte(" ")) {
			written = written[:bytes.LastIndexByte(written, ' ')]
		}
		number := compact(written)
		if len(number) == length && passesMod97(number) && !slices.Contains(sampleIBANs, number) && !strings.Contains(number, "1234567") {
			found = append(found, Match{Kind: "iban", Issuer: country, Parts: []Part{l.part([]int{bounds[0], bounds[0] + len(written)})}})
		}
	}
	return found
}

func ibanLength(country string) int {
	for length, countries := range ibanCountries {
		if strings.Contains(countries, country) {
			return length
		}
	}
	return 0
}

func passesMod97(iban string) bool {
	remainder := 0
	for _, b := range []byte(iban[4:] + iban[:4]) {
		if isDigit(b) {
			remainder = (remainder*10 + int(b-'0')) % 97
		} else {
			remainder = (remainder*100 + int(b-'A') + 10) % 97
		}
	}
	return remainder == 1
}
