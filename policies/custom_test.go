package policies

import (
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

var update = flag.Bool("update", false, "rewrite testdata/builtins.txt")

// header takes four lines, so a body starts on line 5.
const header = "# METADATA\n# title: Mine\n# custom: {severity: warning, params: {days: 1}}\npackage agy.policies.mine\n"

func loadCustom(rego string) (*Catalog, error) {
	builtin, err := Builtin()
	if err != nil {
		return nil, err
	}
	return Custom([]Folder{{Name: "team", FS: fstest.MapFS{"mine.rego": {Data: []byte(rego)}}}}, builtin)
}

func evaluateCustom(ctx context.Context, rego string) ([]finding.Finding, error) {
	catalog, err := loadCustom(rego)
	if err != nil {
		return nil, err
	}
	inventory := &facts.Inventory{Today: "2026-07-01", Memory: facts.Memory{Files: []facts.File{}}}
	return catalog.Evaluate(ctx, inventory, Options{RepoOnly: true})
}

func TestBrokenPoliciesNameFileLineAndCause(t *testing.T) {
	firesIf := func(condition string) string {
		return header + `findings contains {"path": "a.md", "message": "Bad."} if ` + condition
	}
	emits := func(fields string) string {
		return header + `findings contains object.union({"path": "a.md", "message": "Bad."}, {` + fields + `})`
	}
	edited := func(old, replacement string) string { return strings.Replace(firesIf("true"), old, replacement, 1) }
	for name, c := range map[string]struct{ rego, want string }{
		"syntax":           {header + "findings contains {", ":5: unexpected eof"},
		"misspelt field":   {firesIf("input.flies"), `:5: unknown field "flies": did you mean "files"`},
		"misspelt param":   {firesIf("data.agy.params.mine.dayz"), `:5: unknown parameter "dayz": did you mean "days"`},
		"misspelt helper":  {firesIf("data.agy.custom.nothing"), ":5: data.agy.custom.nothing is not defined"},
		"built-in's rules": {firesIf("data.agy.lib.files"), ":5: data.agy.lib.files is not defined"},
		"unused variable":  {firesIf("{ x := 1 }"), ":5: assigned var x unused"},
		"network":          {firesIf("http.send({})"), ":5: http.send is not available"},
		"clock":            {firesIf("time.now_ns()"), ":5: time.now_ns is not available"},
		"environment":      {firesIf("opa.runtime()"), ":5: opa.runtime is not available"},
		"schema loader":    {firesIf("json.verify_schema({})"), ":5: json.verify_schema is not available"},
		"schemas":          {edited("# title", "# schemas: [{input: {type: object}}]\n# title"), `:1: METADATA may not have "schemas"`},
		"foreign package":  {edited("agy.policies.mine", "agy.lib"), ":4: package agy.lib is not allowed"},
		"package above":    {edited("agy.policies.mine", "agy.policies"), ":4: package agy.policies is not allowed"},
		"built-in's ID":    {edited(".mine", `["missing-trigger"]`), `:4: the ID "missing-trigger" is taken`},
		"odd ID":           {edited(".mine", `["My rule"]`), `:4: the ID "My rule" must be in lower case`},
		"helper alone":     {"package agy.custom.lib\n\nx := 1", " is a helper"},
		"no METADATA":      {edited("# METADATA", "#"), `:4: a policy needs a "# METADATA" block`},
		"no title":         {edited("title", "description"), ":1: METADATA: a policy needs a title"},
		"no severity":      {edited("severity: warning, ", ""), ":1: METADATA: a policy needs a severity"},
		"bad severity":     {edited("warning", "warn"), `:1: METADATA: unknown severity "warn": did you mean "warning"`},
		"bad METADATA key": {edited("params", "parms"), `:1: METADATA: unknown key "parms"`},
		"misspelt need":    {edited("params", "needs: [files.knid=rule], params"), `:1: METADATA: needs files.knid=rule: unknown field "knid": did you mean "kind"`},
		"need too deep":    {edited("params", "needs: today.year, params"), `:1: METADATA: needs today.year: unknown field "year"`},
		"need as a map":    {edited("params", "needs: {files: rule}, params"), `:1: METADATA: needs must be a list of names`},
		"wrong need":       {edited("params", "needs: [secrets], params"), `:4: policy mine failed: it fires though the facts meet none of its "needs"`},
		"bad evidence":     {edited("params", "evidence: [git-histroy], params"), `:1: METADATA: unknown evidence "git-histroy"`},
		"bad action":       {edited("params", "action: load-rule, params"), `:1: METADATA: unknown action "load-rule"`},
		"bad mark":         {edited("params", "mark: [old], params"), `:1: METADATA: mark must be one word`},
		"no findings":      {edited("findings", "deny"), `:4: policy mine has no rule "findings"`},
		"not a set":        {header + `findings := []`, `:4: policy mine failed: "findings" must be a set`},
		"undefined":        {header + `findings := set() if input.today == ""`, `:4: policy mine failed: "findings" must be a set`},
		"not an object":    {header + `findings contains "Bad."`, ":4: policy mine failed: a finding must be an object"},
		"no path":          {emits(`"path": ""`), ":4: policy mine failed: a finding needs a path"},
		"no message":       {emits(`"message": " "`), ":4: policy mine failed: a finding needs a message"},
		"misspelt key":     {emits(`"hnit": "x"`), `:4: policy mine failed: unknown field of a finding "hnit": did you mean "hint"`},
		"a fix":            {emits(`"fix": {}`), `:4: policy mine failed: unknown field of a finding "fix"`},
		"wrong type":       {emits(`"line": "3"`), `:4: policy mine failed: a finding's "line" must be a whole number`},
		"negative line":    {emits(`"line": -1`), ":4: policy mine failed: lines and columns count from 1"},
		"endless line":     {emits(`"line": 3000000000`), ":4: policy mine failed: a line or column is larger"},
		"misspelt place":   {emits(`"related": [{"path": "b.md", "lien": 1}]`), `:4: policy mine failed: unknown field of a related place "lien"`},
		"raised severity":  {emits(`"severity": "error"`), ":4: policy mine failed: a finding may lower"},
		"home path":        {emits(`"path": "~/a.md"`), `:4: policy mine failed: "~/a.md" is not a path in the repository`},
		"related above":    {emits(`"related": [{"path": "a/../../b"}]`), `:4: policy mine failed: "a/../../b" is not a path`},
		"error at runtime": {firesIf("1 / count(input.today) / 0"), ":5: policy mine failed: div: divide by zero"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := evaluateCustom(t.Context(), c.rego)
			if want := "team/mine.rego" + c.want; err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v\nwant %s", err, want)
			}
		})
	}
}

func TestAnOverrunNamesItsPolicy(t *testing.T) {
	const endless = header + `findings contains {"path": "a.md", "message": $"{a}"} if {
		ns := numbers.range(1, 1000); some a in ns; some b in ns; some c in ns; some d in ns; a + b + c + d < 0 }`
	const greedy = header + `findings contains {"path": "a.md", "message": "Bad."} if count(numbers.range(1, 1000000000)) < 0`
	for rego, c := range map[string]struct {
		duration time.Duration
		bytes    int64
		want     string
	}{
		endless: {time.Second, memoryLimit, "more than 1s"},
		greedy:  {timeLimit, 20_000_000, "more than 20 MB of memory"},
	} {
		catalog, err := loadCustom(rego)
		if err != nil || catalog.Compile(t.Context()) != nil {
			t.Fatal("the policy is broken:", err)
		}
		ctx, cancel := withLimits(t.Context(), c.duration, c.bytes)
		_, err = catalog.Evaluate(ctx, &facts.Inventory{}, Options{})
		cancel()
		if want := "team/mine.rego:4: policy mine failed: it took " + c.want; err == nil || err.Error() != want {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestAnEndlessCompilationNamesItsFiles(t *testing.T) {
	catalog, err := loadCustom(header + "findings := set()")
	if err != nil {
		t.Fatal(err)
	}
	// A real one could not be stopped, and would slow the other tests.
	catalog.programs["mine"] = func() (program, error) { //nolint:unparam // It stands in for a compilation.
		<-t.Context().Done()
		return program{}, nil
	}
	ctx, cancel := withLimits(t.Context(), time.Millisecond, memoryLimit)
	defer cancel()
	if err, want := catalog.Compile(ctx), "cannot compile team/mine.rego: it took more than 1ms"; err == nil || err.Error() != want {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

func TestASecretsFingerprintOwesNothingToItsValue(t *testing.T) {
	fingerprint := func(value string) string {
		found, err := evaluateCustom(t.Context(), strings.Replace(header, "severity:", "secret: true, severity:", 1)+
			`findings contains {"path": "a.md", "message": "The password is `+value+`."}`)
		if err != nil {
			t.Fatal(err)
		}
		return found[0].Fingerprint
	}
	if one, other := fingerprint("swordfish"), fingerprint("rosebud"); one != other {
		t.Errorf("%s and %s differ", one, other)
	}
}

func TestAPolicyReadsTheSameHoweverItWasSaved(t *testing.T) {
	rego := header + `findings contains {"path": "a.md", "message": "Bad."}` + "\n"
	found, err := evaluateCustom(t.Context(), "\ufeff"+strings.ReplaceAll(rego, "\n", "\r\n"))
	if err != nil || len(found) != 1 || found[0].Severity != finding.Warning {
		t.Errorf("got %v, %v", found, err)
	}
}

// Users store fingerprints in baselines and waivers, and GitHub tracks alerts by them.
func TestFingerprintsNeverChange(t *testing.T) {
	found, err := evaluateCustom(t.Context(), header+
		`findings contains {"path": "a.md", "line": line, "key": "k", "message": "Bad."} if some line in [10, 9]`)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(found[0].Line, " ", found[0].Fingerprint, " ", found[1].Fingerprint), "9 9af727e116879073 f5ee94d7b44c74fe"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// An upgrade of OPA must not add a function unnoticed: it could reach the outside.
func TestAllowedBuiltins(t *testing.T) {
	var names []string
	for _, builtin := range capabilities().Builtins {
		names = append(names, builtin.Name)
	}
	slices.Sort(names)
	const golden = "testdata/builtins.txt"
	if *update {
		if err := os.WriteFile(golden, []byte(strings.Join(names, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	reviewed, err := os.ReadFile(golden)
	if err != nil || !slices.Equal(strings.Fields(string(reviewed)), names) {
		t.Errorf("the allowed functions differ from %s (%v): run with -update, and review each new one", golden, err)
	}
}

func TestANullStepIsNoStep(t *testing.T) {
	found, err := evaluateCustom(t.Context(), header+`findings contains {"path": "a.md", "message": "Bad.", "step": null}`)
	if err != nil || len(found) != 1 || found[0].Step != nil {
		t.Errorf("got %+v, %v", found, err)
	}
}
