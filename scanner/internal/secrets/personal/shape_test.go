package personal

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestAShapeFindsWhatItsRegexFindsInTheWholeLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Tests must repeat.
	parts := []string{"4716", "0912", "38", "7", " ", " ", "-", ".", "+49", "(212)", "DE44", "x", "_", "é", ",", "ann@", "shop.de", ":"}
	for name, s := range map[string]*shape{"card": cardShape, "iban": ibanShape, "email": emailShape, "phone": phoneShape} {
		compared := 0
		for range 3000 {
			var line strings.Builder
			for range 12 {
				line.WriteString(strings.Repeat(parts[random.IntN(len(parts))], 1+random.IntN(4)))
			}
			text := []byte(line.String())
			tooSmall := func(at []int) bool { return at[1]-at[0] < s.shortest || !s.hasMarks(text[at[0]:at[1]]) }
			got, want := slices.DeleteFunc(s.findAll(text), tooSmall), slices.DeleteFunc(s.regex().FindAllIndex(text, -1), tooSmall)
			if compared += len(want); len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
				t.Fatalf("%s in %q: got %v, want %v", name, text, got, want)
			}
		}
		if compared == 0 {
			t.Errorf("no %s was compared", name)
		}
	}
}
