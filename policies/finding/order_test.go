package finding

import (
	"reflect"
	"slices"
	"testing"
)

func TestSortPutsTheWorstFirst(t *testing.T) {
	want := []Finding{
		{Severity: Error, Policy: "key", Rank: 1, Place: Place{Path: "z"}},
		{Severity: Error, Policy: "key", Rank: 2, Place: Place{Path: "a", Line: 9}},
		{Severity: Error, Policy: "key", Rank: 2, Place: Place{Path: "a", Line: 10}},
		{Severity: Error, Policy: "key", Rank: 2, Place: Place{Path: "b", Step: new(9)}},
		{Severity: Error, Policy: "key", Rank: 2, Place: Place{Path: "b", Step: new(10)}},
		{Severity: Error, Policy: "size"},
		{Severity: Error, Policy: "typo"},
		{Severity: Warning, Policy: "key"},
		{Severity: Note, Policy: "size"},
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	if Sort(got, []Policy{{ID: "size"}, {ID: "key", Secret: true}, {ID: "typo"}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
