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

// scrubSecrets is the last guard: it masks every known value in every string of
// the inventory, such as a bare copy in a title, a file's name or a rule.
func (s *scan) scrubSecrets() {
	hidden := s.secrets.hidden
	for value := range s.options.Trails.matches() {
		hidden[value] = true
	}
	if len(hidden) > 0 {
		scrub(reflect.ValueOf(&s.inventory).Elem(), newMasker(maps.Keys(hidden)))
	}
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
func scrub(value reflect.Value, masker *strings.Replacer) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(masker.Replace(value.String()))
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
func scrubbed(value reflect.Value, masker *strings.Replacer) reflect.Value {
	duplicate := reflect.New(value.Type()).Elem()
	duplicate.Set(value)
	scrub(duplicate, masker)
	return duplicate
}
