package leaks

import (
	"cmp"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/secrets"
)

// Scrub is the last guard. In every string of the inventory it masks the known values, such as
// a bare copy in a title, and the secrets in what was never searched: the name of a file or
// a branch, or a value that YAML had folded. spellings add to those of the documents.
func Scrub(inventory *facts.Inventory, masker *secrets.Masker, documents []*memory.Document, spellings map[string]bool) {
	known := slices.Collect(maps.Keys(spellings))
	for _, doc := range documents {
		if doc.Masked != nil {
			known = append(known, doc.Masked.Spellings...)
		}
	}
	s := scrubber{masker: masker, done: map[string]string{}, shownFields: map[reflect.Type][]int{}}
	if len(known) > 0 {
		s.known = newReplacer(slices.Values(known))
	}
	for _, file := range inventory.Files {
		s.done[file.Text] = s.maskKnown(file.Text) // it was searched as it was read
	}
	s.walk(reflect.ValueOf(inventory).Elem())
}

// newReplacer replaces each value by its mask, the longest first where two start alike.
func newReplacer(values iter.Seq[string]) *strings.Replacer {
	const shortest = 6 // a user's rule can match less, which would turn up in ordinary words
	longestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) }
	var pairs []string
	for _, value := range slices.Compact(slices.SortedFunc(values, longestFirst)) {
		if len(value) >= shortest {
			masked := []byte(value)
			secrets.Mask(masked)
			pairs = append(pairs, value, string(masked))
		}
	}
	return strings.NewReplacer(pairs...)
}

type scrubber struct {
	masker *secrets.Masker
	// known is nil when no value is known.
	known       *strings.Replacer
	done        map[string]string
	shownFields map[reflect.Type][]int
}

func (s *scrubber) maskKnown(text string) string {
	if s.known == nil {
		return text
	}
	return s.known.Replace(text)
}

func (s *scrubber) mask(text string) string {
	const shortestSecret = 16
	if len(text) < shortestSecret {
		return s.maskKnown(text)
	}
	clean, done := s.done[text]
	if !done {
		clean = s.masker.RedactSecrets(s.maskKnown(text))
		s.done[text] = clean
	}
	return clean
}

// walk goes by reflection, so that a new fact is covered without anyone thinking of it.
// It writes only where it masks, and says whether it did.
func (s *scrubber) walk(value reflect.Value) (changed bool) {
	switch value.Kind() {
	case reflect.String:
		clean := s.mask(value.String())
		if changed = clean != value.String(); changed {
			value.SetString(clean)
		}
	case reflect.Pointer:
		changed = s.walk(value.Elem())
	case reflect.Interface:
		var clean reflect.Value
		if clean, changed = s.walkCopy(value.Elem()); changed {
			value.Set(clean)
		}
	case reflect.Slice:
		for i := range value.Len() {
			changed = s.walk(value.Index(i)) || changed
		}
	case reflect.Map:
		changed = s.walkMap(value)
	case reflect.Struct:
		for _, i := range s.fieldsOf(value.Type()) {
			changed = s.walk(value.Field(i)) || changed
		}
	}
	return changed
}

func (s *scrubber) walkMap(value reflect.Value) (changed bool) {
	for _, key := range value.MapKeys() {
		item, itemChanged := s.walkCopy(value.MapIndex(key))
		if cleanKey, keyChanged := s.walkCopy(key); keyChanged || itemChanged {
			value.SetMapIndex(key, reflect.Value{})
			value.SetMapIndex(cleanKey, item)
			changed = true
		}
	}
	return changed
}

// walkCopy is walk for a value that cannot be changed in place.
func (s *scrubber) walkCopy(value reflect.Value) (clean reflect.Value, changed bool) {
	if !value.IsValid() {
		return value, false
	}
	clean = reflect.New(value.Type()).Elem()
	clean.Set(value)
	return clean, s.walk(clean)
}

// fieldsOf leaves out the fields that no output shows, such as a path on disk, which must keep working.
func (s *scrubber) fieldsOf(t reflect.Type) []int {
	shown, known := s.shownFields[t]
	if !known {
		for field := range t.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" {
				shown = append(shown, field.Index[0])
			}
		}
		s.shownFields[t] = shown
	}
	return shown
}
