package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"agy-audit/policies/finding"
)

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"scan":        command(0, script.scan),
	"findings":    command(0, script.findings),
	"says":        says,
	"fingerprint": command(2, script.fingerprint),
	"loads":       command(2, script.loads),
	"detects":     command(1, script.detects),
	"slug":        command(2, script.slug),
	"exits":       command(1, script.exits),
	"key":         command(1, script.key),
	"write":       command(1, script.write),
	"append":      command(2, script.append),
	"expand":      command(1, script.expand),
	"filler":      command(2, script.filler),
	"commit":      command(1, script.commit),
	"age":         command(2, script.age),
	"sql":         command(2, script.sql),
}

type script struct{ *testscript.TestScript }

func command(leastArgs int, run func(script, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < leastArgs {
			ts.Fatalf("this command takes no ! and at least %d arguments; see script_test.go", leastArgs)
		}
		run(script{ts}, args)
	}
}

// run leaves the program's output where the script's next line finds it.
func (s script) run(args ...string) ran {
	program, _ := s.Value(programKey{}).(func(*testscript.TestScript, []string) (ran, error))
	result, err := program(s.TestScript, args)
	s.Check(err)
	fmt.Fprint(s.Stdout(), result.stdout)
	fmt.Fprint(s.Stderr(), result.stderr)
	return result
}

func (s script) scan(args []string) {
	if result := s.run(append([]string{"scan", "--format", "json"}, args...)...); result.code != exitClean && result.code != exitFindings {
		s.Fatalf("the scan failed with exit code %d: %s", result.code, result.stderr)
	}
}

func (s script) exits(args []string) { s.expectExit(s.number(args[0]), args[1:]...) }

func (s script) expectExit(code int, args ...string) (stdout string) {
	result := s.run(args...)
	if result.code != code {
		s.Fatalf("exit code %d, want %d: %s", result.code, code, result.stderr)
	}
	return result.stdout
}

func (s script) reported() []finding.Finding {
	findings, err := decodeFindings(s.ReadFile("stdout"))
	s.Check(err)
	return findings
}

func (s script) findings(want []string) {
	if len(want) == 2 && want[0] == "-f" {
		want = strings.FieldsFunc(s.ReadFile(want[1]), func(r rune) bool { return r == '\n' })
	}
	if got := findingLines(s.reported()); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		s.Fatalf("findings:\n\t%s\nwant:\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func says(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: says POLICY REGEXP")
	}
	pattern, err := regexp.Compile(args[1])
	ts.Check(err)
	said := slices.ContainsFunc(script{ts}.reported(), func(f finding.Finding) bool {
		return f.Policy == args[0] && pattern.MatchString(f.Message+" "+f.Hint)
	})
	if said == negated {
		ts.Fatalf("a finding of %s says %#q: %t, want %t", args[0], pattern, said, !negated)
	}
}

func (s script) fingerprint(args []string) {
	for _, f := range s.reported() {
		if f.Policy == args[1] {
			s.Setenv(args[0], f.Fingerprint)
			return
		}
	}
	s.Fatalf("no finding of %s", args[1])
}

func (s script) key(args []string) {
	s.Setenv(args[0], fakeKey(append(args, "github")[1], args[0]))
}

func (s script) write(args []string) {
	s.Check(writeDated(s.MkAbs(args[0]), s.text(args[1:]), os.O_TRUNC))
}

func (s script) append(args []string) {
	s.Check(writeDated(s.MkAbs(args[0]), s.text(args[1:]), os.O_APPEND))
}

func (s script) expand(names []string) {
	for _, name := range names {
		s.Check(writeDated(s.MkAbs(name), s.variables(bracedVariable, s.ReadFile(name)), os.O_TRUNC))
	}
}

func (s script) filler(args []string) {
	before, _ := os.ReadFile(s.MkAbs(args[0]))
	s.Check(writeDated(s.MkAbs(args[0]), filler(args[0]+strconv.Itoa(len(before)), s.number(args[1])), os.O_APPEND))
}

func (s script) commit(args []string) {
	s.Check(commitAll(s.MkAbs("."), s.number(args[0]), append(args, "Change the project")[1]))
}

func (s script) age(args []string) {
	for _, name := range args[1:] {
		s.Check(setDates(s.MkAbs(name), daysAgo(s.number(args[0]))))
	}
}

func (s script) sql(args []string) {
	if args[1] == "-f" && len(args) == 3 {
		s.Check(runSQL(s.MkAbs(args[0]), s.variables(bracedVariable, s.ReadFile(args[2]))))
		return
	}
	s.Check(runSQL(s.MkAbs(args[0]), s.text(args[1:])))
}

func (s script) number(text string) int {
	n, err := strconv.Atoi(text)
	s.Check(err)
	return n
}

var (
	bracedVariable = regexp.MustCompile(`\$\{[A-Z]\w*\}`)
	anyVariable    = regexp.MustCompile(bracedVariable.String() + `|\$[A-Z]\w*`)
	goEscape       = regexp.MustCompile(`\\([abfnrtv\\]|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})`)
)

// text joins the parts and expands their escapes and variables.
func (s script) text(parts []string) string {
	return s.variables(anyVariable, goEscape.ReplaceAllStringFunc(strings.Join(parts, ""), func(escape string) string {
		unquoted, err := strconv.Unquote(`"` + escape + `"`)
		s.Check(err)
		return unquoted
	}))
}

// variables replaces the variables that are set, and leaves the others as text.
func (s script) variables(pattern *regexp.Regexp, text string) string {
	return pattern.ReplaceAllStringFunc(text, func(variable string) string {
		if value := s.Getenv(strings.Trim(variable, "${}")); value != "" {
			return value
		}
		return variable
	})
}
