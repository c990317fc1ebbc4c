package personal

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// card completes a made-up number with its check digit.
func card(start string) string {
	for digit := range 10 {
		if number := fmt.Sprint(start, digit); passesLuhn(strings.NewReplacer(" ", "", "-", "").Replace(number)) {
			return number
		}
	}
	return ""
}

// iban completes a made-up account with its check digits.
func iban(country, account string) string {
	for check := range 98 {
		if number := fmt.Sprintf("%s%02d%s", country, check, account); passesMod97(strings.ReplaceAll(number, " ", "")) {
			return number
		}
	}
	return ""
}

func people(format string) string {
	var list strings.Builder
	for i, name := range []string{"linh", "omar", "greta", "tomas"} {
		list.WriteString(strings.NewReplacer("NAME", name, "N", fmt.Sprint(i)).Replace(format) + "\n")
	}
	return list.String()
}

func TestFind(t *testing.T) {
	visa, bare := card("4716 3920 5817 402"), card("471639205817402")
	for text, want := range map[string]string{
		"Refund " + visa + " by hand.":                    "card Visa",
		"Card: " + bare:                                   "card Visa",
		"| card |\n|---|\n| " + bare + " |":               "card Visa",
		"Pay " + card("3759-830617-4920") + " 12/29":      "card American Express",
		"Order " + bare:                                   "",
		"Pay with 4242 4242 4242 4242":                    "",
		"Pay with 4000 0566 5566 5556":                    "",
		"Pay with 5105 1051 0510 5100":                    "",
		"## Test cards\n\n- " + visa:                      "",
		"card 0." + bare:                                  "",
		"Pay " + iban("DE", "500105176183920475"):         "iban DE",
		"To " + iban("BE", " 5390 8172 6403") + " EUR":    "iban BE",
		"To " + iban("ES", " "+visa+" 7391"):              "iban ES",
		"To DE89 3704 0044 0532 0130 00":                  "",
		"To DE00500105176183920475":                       "",
		people("- NAME@mailhost.vn"):                      "contacts 4 0",
		people("| NAME@mailhost.vn | +84 91 738 294N |"):  "contacts 4 4",
		"Phones:\n" + people("- NAME 091738294N"):         "contacts 0 4",
		"## Maintainers\n" + people("- NAME@mailhost.vn"): "",
		people("- NAME@example.com"):                      "",
		people("git@NAME.org:shop/app.git"):               "",
		people("icons/NAME@2x.png"):                       "",
		people("build 2026-03-1N 173829401N 10.20.31.4N"): "",
		"Write to linh@mailhost.vn or omar@mailhost.vn.":  "",
	} {
		var got []string
		for _, m := range Find([]byte(text)) {
			if m.Kind == "contacts" {
				m.Issuer = fmt.Sprint(m.Emails, m.Phones)
			}
			got = append(got, m.Kind+" "+m.Issuer)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q: found %q, want %q", text, got, want)
		}
	}
}

func TestAWrongDigitFailsTheChecksum(t *testing.T) {
	number := card("471639205817402")
	for i := 1; i < len(number); i++ {
		wrong := []byte(number)
		wrong[i] = '0' + (wrong[i]-'0'+1)%10
		if found := Find(slices.Concat([]byte("card "), wrong)); len(found) > 0 {
			t.Errorf("%s passed", wrong)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add([]byte("card " + card("471639205817402") + "\n" + iban("BE", " 5390 8172 6403") + "\n" + people("NAME@mailhost.vn +84 91 738 294N")))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, m := range Find(text) {
			if len(m.Parts) == 0 || slices.ContainsFunc(m.Parts, func(p Part) bool { return p.Start < 0 || p.Start >= p.End || p.End > len(text) }) {
				t.Fatalf("%+v in %d bytes", m, len(text))
			}
		}
	})
}
