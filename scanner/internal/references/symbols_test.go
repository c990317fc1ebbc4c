package references

import (
	"strings"
	"testing"

	"agy-audit/scanner/internal/markdown"
)

func TestSymbolTellsADeclarationFromAUse(t *testing.T) {
	for source, want := range map[string]bool{
		"export async function addTax(n) {":  true,
		"func (c *Cart) addTax() {":          true,
		"fun <T> Cart.addTax() = 1":          true,
		"  public static int addTax(int n)":  true,
		"  addTax(n: number): number {":      true,
		"  Future<void> addTax() async {":    true,
		"addTax = 5":                         true,
		"  addTax(total);":                   false,
		"  if addTax(n) {":                   false,
		"// the function addTax is slow":     false,
		"import type addTax from 'tax'":      false,
		"const addTax = require('tax')":      false,
		"  private int total = addTax(sum);": false,
	} {
		if held, declared := Symbol(source, "addTax"); !held || declared != want {
			t.Errorf("%q: held is %v and declared %v", source, held, declared)
		}
	}
}

func FuzzSymbolsAndPins(f *testing.F) {
	f.Add("Call `Cart.addTax()` on `redis:7.2` with Node v20.1.0.")
	f.Fuzz(func(t *testing.T, source string) {
		text := In(markdown.Parse(source))
		for _, term := range text.Symbols() {
			if term = text.Settle(term); source[term.Start:term.End] != term.Name {
				t.Errorf("%+v is not at its place", term)
			}
		}
		for _, pin := range text.Pins() {
			if !strings.HasSuffix(source[pin.Start:pin.End], pin.Version) {
				t.Errorf("%+v is not at its place", pin)
			}
		}
	})
}
