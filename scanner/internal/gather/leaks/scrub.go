package scanner

import (
	"cmp"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"agy-audit/scanner/internal/secrets"
)

// scrubSecrets is the last guard. In every string of the inventory it masks the known values,
// such as a bare copy in a title, and the secrets in what was never searched: the name of
// a file or a branch, or a value that YAML had folded. Then the values are forgotten.
func (s *scan) scrubSecrets() {
	const shortestSecret = 16
	hidden := s.secrets.hidden
	for value := range s.options.Trails.matches() {
		hidden[value] = true
	}
	masker, finder := newMasker(maps.Keys(hidden)), s.newSecretFinder()
	done := map[string]string{}
	searched := map[string]bool{}
	for _, file := range s.inventory.Files {
		searched[file.Text] = true
	}
	scrub(reflect.ValueOf(&s.inventory).Elem(), func(original string) string {
		if clean, ok := done[original]; ok {
			return clean
		}
		clean := original
		if len(hidden) > 0 {
			clean = masker.Replace(clean)
		}
		if len(clean) >= shortestSecret && !searched[original] {
			text := []byte(clean)
			matches, _ := finder.Find(text)
			secrets.MaskAll(text, matches)
			clean = string(text)
		}
		done[original] = clean
		return clean
	})
	// The inventory is part of the scan, and would keep all this alive.
	s.secrets, s.history = secretState{}, historyState{}
}

// newMasker replaces each value by its mask, the longest first where two start alike.
func newMasker(values iter.Seq[string]) *strings.Replacer {
	const shortest = 6 // a user's rule can match less, which would turn up in ordinary words
	var pairs []string
	for _, value := range slices.SortedFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if len(value) >= shortest {
			masked := []byte(value)
			secrets.Mask(masked)
			pairs = append(pairs, value, string(masked))
		}
	}
	return strings.NewReplacer(pairs...)
}

// scrub walks by reflection, so that a new fact is covered without anyone thinking of it.
func scrub(value reflect.Value, masker func(string) string) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(masker(value.String()))
	case reflect.Pointer:
		if !value.IsNil() {
			scrub(value.Elem(), masker)
		}
	case reflect.Interface:
		if !value.IsNil() {
			value.Set(scrubbed(value.Elem(), masker))
		}
	case reflect.Slice:
		for i := range value.Len() {
			scrub(value.Index(i), masker)
		}
	case reflect.Map:
		for _, key := range value.MapKeys() {
			item := scrubbed(value.MapIndex(key), masker)
			value.SetMapIndex(key, reflect.Value{})
			value.SetMapIndex(scrubbed(key, masker), item)
		}
	case reflect.Struct:
		for field, member := range value.Fields() {
			// A field that no output shows, such as a path on disk, must keep working.
			if field.IsExported() && field.Tag.Get("json") != "-" {
				scrub(member, masker)
			}
		}
	}
}

// scrubbed returns a scrubbed copy of a value that cannot be changed in place.
func scrubbed(value reflect.Value, masker func(string) string) reflect.Value {
	duplicate := reflect.New(value.Type()).Elem()
	duplicate.Set(value)
	scrub(duplicate, masker)
	return duplicate
}
