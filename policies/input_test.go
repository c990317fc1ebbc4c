package policies

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// fill gives a value random content, with nil, empty and zero parts among it.
func fill(v reflect.Value, random *rand.Rand) {
	if !v.CanSet() || random.IntN(5) == 0 {
		return
	}
	texts := []string{"", "a", "<đã>\u2028", "a\xff\xfeb"}
	switch v.Kind() {
	case reflect.String:
		v.SetString(texts[random.IntN(len(texts))])
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(random.Int64N(1<<31) - 5)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), random)
	case reflect.Interface:
		v.Set(reflect.ValueOf([]any{"a", 1.5, 2, nil, map[string]any{"k": []string{"b"}}}))
	case reflect.Map:
		item := reflect.New(v.Type().Elem()).Elem()
		fill(item, random)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf(texts[random.IntN(len(texts))]).Convert(v.Type().Key()), item)
	case reflect.Slice:
		length := random.IntN(3)
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			fill(v.Index(i), random)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, random)
		}
	}
}

func TestInputEqualsTheFactsAsJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The test must repeat.
	for range 200 {
		var inventory facts.Inventory
		fill(reflect.ValueOf(&inventory).Elem(), random)
		got, want := newInput(&inventory).with(func(string) bool { return true }), ast.MustInterfaceToValue(&inventory)
		if got.Compare(want) != 0 {
			t.Fatalf("got  %v\nwant %v", got, want)
		}
	}
}

func TestAPolicyGetsTheInputHoweverItNamesIt(t *testing.T) {
	for _, rego := range []string{
		`today := input.today`, `today := object.get(input, "today", "")`, `today := input[name] if name := "today"`,
		"import input.today", "import input as facts\ntoday := facts.today", `today := $"{input.today}"`,
		`today := all.today if all := input`, `today := [day | some "today", day in input][0]`,
	} {
		found, err := evaluateCustom(t.Context(), header+rego+"\n"+`findings contains {"path": "a.md", "message": today}`)
		if err != nil || len(found) != 1 || found[0].Message != "2026-07-01" {
			t.Errorf("%s: got %v, %v", rego, found, err)
		}
	}
}

func TestNeeds(t *testing.T) {
	inventory := inventoryOfRules(2)
	inventory.Files[1].Readings[0].Globs = []facts.Glob{{Matches: new(false)}}
	for written, want := range map[string]bool{
		"files": true, "secrets": false, "files.problem": false, "contexts.start": true, "files.readings.expects.yaml": false,
		"files.kind=rule": true, "files.kind = skill | rule": true, "files.kind=skill": false, "files.bytes=4000": true,
		"files.readings.globs.matches=false": true, "files.readings.globs.matches": false, "scopes=workspace": true,
		"files.frontmatter.fields.trigger": true, "files.frontmatter.fields.trigger.more": false, "files.frontmatter.fields.globs": false,
	} {
		if err := checkNeed(written); err != nil {
			t.Error(err)
		}
		if got := newInput(inventory).canFire(finding.Policy{Needs: []string{"deadlines", written}}); got != want {
			t.Errorf("%s: got %v", written, got)
		}
	}
}

// Each policy that a clean repository compiles slows every scan, so a new one should declare its needs.
func TestACleanRepositoryCompilesLittle(t *testing.T) {
	catalog, err := loadBuiltin()
	if err != nil {
		t.Fatal(err)
	}
	found, err := catalog.Evaluate(t.Context(), inventoryOfRules(3), Options{})
	if err != nil || len(found) > 0 || len(catalog.programs) > 6 {
		t.Errorf("it compiled %d policies, and gave %v, %v", len(catalog.programs), found, err)
	}
}
