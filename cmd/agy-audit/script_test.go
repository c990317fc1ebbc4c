package main

// The scripts in fixtures/policies, fixtures/commands and fixtures/agents are testscripts
// (github.com/rogpeppe/go-internal/testscript). To run one:
//
//	go test ./cmd/agy-audit -run 'TestScripts/policies/missing-trigger$'
//
// A script starts in $WORK/repo, a git repository without commits, and its home
// is $WORK/home, so its files are named repo/AGENTS.md or home/.gemini/GEMINI.md.
// The clock stands at $NOW, 2026-07-01T12:00:00Z, which is also each file's date.
// Beside testscript's own commands there are:
//
//	scan [ARG...]             run "agy-audit scan --format json"; it must exit 0 or 1
//	findings [LINE...]        the JSON on stdout holds exactly these findings, in any order,
//	                          each as 'severity policy path', with ':line' or '#step' if it has one
//	findings -f FILE          the same, with the lines in FILE
//	[!] says POLICY REGEXP    the message and hint of one of that policy's findings match
//	fingerprint VAR POLICY    put the fingerprint of that policy's first finding in $VAR
//	loads AGENT [ARG...] -- [LINE...]
//	                          "agy-audit context" for AGENT has exactly these files, each as 'fate path',
//	                          with ':line' if it is cut, or 'fate +path' if another inlines it
//	detects AGENT...          exactly these agents are taken to be in use
//	slug VAR DIR              put in $VAR the name under which Claude Code files DIR
//	exits CODE ARG...         run "agy-audit ARG..."; it must exit with CODE
//	key VAR [KIND]            put a fake key in $VAR: github (default), aws, google, slack, stripe or anthropic
//	write FILE TEXT...        write the TEXTs, joined, with Go escapes and $VARs expanded, in quotes too
//	append FILE TEXT...       the same, at the end of FILE
//	expand FILE...            replace each ${VAR} in the files
//	filler FILE BYTES         append exactly BYTES of lines that never repeat
//	commit DAYS [MESSAGE]     commit everything in the current repository, dated DAYS ago
//	age DAYS PATH...          date files, or all in a folder, DAYS ago
//	sql FILE SQL              run SQL, expanded as for write, in a SQLite file
//	sql FILE -f SQLFILE       the same, with the SQL in a file
//
// These run the program in a worker (worker_test.go); "exec agy-audit" starts a new process, at several times the cost.
// A test that needs Go code uses newWorld.

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"agy-audit/cmd/agy-audit/internal/edit"
)

var update = flag.Bool("update", false, "rewrite the generated docs, and the files that scripts compare with cmp")

const fixtures = "../../fixtures"

// testNow is the time in every test.
var testNow = time.Date(2026, time.July, 1, 12, 0, 0, 0, time.UTC)

func TestMain(m *testing.M) {
	paceCollector()
	realSync := edit.Sync
	edit.Sync = func(*os.File) error { return nil }
	testscript.Main(m, map[string]func(){"agy-audit": func() {
		if os.Getenv(workerVariable) == "" {
			edit.Sync = realSync
			os.Exit(runProcess(scriptClock))
		}
		if err := serve(); err != nil {
			panic(err)
		}
	}})
}

func TestScripts(t *testing.T) {
	host := &scriptHost{assigned: assignedVariables(t)}
	t.Cleanup(func() {
		if err := host.workers.stop(); err != nil {
			t.Error(err)
		}
	})
	for _, group := range []string{"policies", "commands", "agents"} {
		t.Run(group, func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir: filepath.Join(fixtures, group), Setup: host.setUp, Cmds: scriptCommands,
				RequireUniqueNames: true, UpdateScripts: *update,
			})
		})
	}
}

// scriptHost is what all scripts share.
type scriptHost struct {
	workers workerPool
	// assigned names the variables that any script may set. testscript gives a value by name, but no list.
	assigned []string
}

// programKey finds, among a script's values, the function that runs the program for it.
type programKey struct{}

func assignedVariables(t *testing.T) (names []string) {
	t.Helper()
	scripts, _ := filepath.Glob(filepath.Join(fixtures, "*", "*.txtar"))
	assignment := regexp.MustCompile(`\s(\w+)=`)
	for _, script := range scripts {
		content, err := os.ReadFile(script)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range assignment.FindAllSubmatch(content, -1) {
			names = append(names, string(match[1]))
		}
	}
	return names
}

func (h *scriptHost) setUp(env *testscript.Env) error {
	repo, home := filepath.Join(env.WorkDir, "repo"), filepath.Join(env.WorkDir, "home")
	env.Vars = slices.Concat(env.Vars, gitEnvironment(), []string{"HOME=" + home, "USERPROFILE=" + home, "NOW=" + testNow.Format(time.RFC3339)})
	env.Setenv(busVariable, "unix:path="+filepath.Join(env.WorkDir, "no-bus"))
	env.Cd = repo
	env.Values[programKey{}] = func(ts *testscript.TestScript, args []string) (ran, error) {
		line := commandLine{Dir: ts.MkAbs("."), Env: map[string]string{"PWD": ts.MkAbs(".")}, Args: args}
		for _, variable := range slices.Concat(env.Vars, h.assigned) {
			if name, _, _ := strings.Cut(variable, "="); ts.Getenv(name) != "" {
				line.Env[name] = ts.Getenv(name)
			}
		}
		return h.workers.run(line)
	}
	if err := setDates(env.WorkDir, testNow); err != nil {
		return err
	}
	return createWorld(repo, home)
}
