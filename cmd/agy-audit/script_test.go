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
// A test that needs Go code uses newWorld.

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the generated docs, and the files that scripts compare with cmp")

const fixtures = "../../fixtures"

// testNow is the time in every test.
var testNow = time.Date(2026, time.July, 1, 12, 0, 0, 0, time.UTC)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"agy-audit": func() {
		now, err := time.Parse(time.RFC3339, os.Getenv("NOW"))
		if err != nil {
			panic(err)
		}
		os.Exit(runProcess(func() time.Time { return now }))
	}})
}

func TestScripts(t *testing.T) {
	for _, group := range []string{"policies", "commands", "agents"} {
		t.Run(group, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir: filepath.Join(fixtures, group), Setup: setUpScript, Cmds: scriptCommands,
				RequireUniqueNames: true, UpdateScripts: *update,
			})
		})
	}
}

func setUpScript(env *testscript.Env) error {
	repo, home := filepath.Join(env.WorkDir, "repo"), filepath.Join(env.WorkDir, "home")
	for _, variable := range append(gitEnvironment(), "HOME="+home, "USERPROFILE="+home, "NOW="+testNow.Format(time.RFC3339)) {
		name, value, _ := strings.Cut(variable, "=")
		env.Setenv(name, value)
	}
	env.Cd = repo
	if err := setDates(env.WorkDir, testNow); err != nil {
		return err
	}
	return createWorld(repo, home)
}
