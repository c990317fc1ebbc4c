package scope

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/prose"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// person lays out a home with a few projects, and returns it with them.
func person(t *testing.T) (home string, projects *Projects) {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(`billing/.git/HEAD billing/ops/rotate/tenants.sh billing/seed-ledger.sh billing/api/jobs/dunning.go
		billing/docs/plans/one.md billing/docs/ARCHITECTURE.md billing/tasks/lessons.md billing/src/index.ts billing/src/api/server.ts billing/src/components/App.tsx
		billing/.venv/bin/pytest billing/.github/pull_request_template.md billing/scripts/setup.sh billing/scripts/render_chart.py
		billing/ci/smoke.sh acme-portal/ci/smoke.sh acme-portal/web/kiosk/theme.css lint-bot/go.mod dotfiles/zsh/aliases.zsh
		skills/chart/scripts/render_chart.py stray/thing.sh`) {
		write(t, filepath.Join(home, name), "")
	}
	write(t, filepath.Join(home, "billing-fix/ops/rotate/tenants.sh"), "")
	write(t, filepath.Join(home, "billing-fix/.git"), "gitdir: ../billing/.git/worktrees/fix\n")
	write(t, filepath.Join(home, "billing/package.json"), `{"scripts": {"test:e2e": "x", "ledger:replay": "x", "storybook": "x"}}`)
	write(t, filepath.Join(home, "billing/api/tabs.ts"), "export function useLedgerTabs() {}\nconst roundCents = 1\nconst sharedRetryPolicy = useLibraryHook()")
	write(t, filepath.Join(home, "acme-portal/web/a.ts"), "sharedRetryPolicy()")
	write(t, filepath.Join(home, "acme-portal/Makefile"), "kiosk-image:\n\ttrue\nlint:\n\ttrue\n")
	var folders []string
	for _, name := range []string{".", "billing", "billing/api", "billing-fix", "acme-portal", "lint-bot", "dotfiles", "gone"} {
		folders = append(folders, filepath.Join(home, name))
	}
	return home, NewProjects(folders, memory.Places{Home: home, Gemini: filepath.Join(home, ".gemini")})
}

func allClues(body string, isProcedure bool, dirs []string, projects *Projects) []Clue {
	return NewSubject(prose.Of(markdown.Parse(body)), isProcedure).Clues(dirs, projects)
}

// standing returns the clues against which nothing argues.
func standing(body string, isProcedure bool, dirs []string, projects *Projects) []Clue {
	return slices.DeleteFunc(allClues(body, isProcedure, dirs, projects), func(c Clue) bool { return len(c.Cues) > 0 })
}

func TestACueIsCarried(t *testing.T) {
	_, projects := person(t)
	for body, want := range map[string]string{
		"Run a script, e.g. `ops/rotate/tenants.sh`.":             "example",
		"Run `ops/rotate/tenants.sh` if it exists.":               "hedged",
		"In every project, run `ops/rotate/tenants.sh`.":          "every-project",
		"Save notes in `ops/rotate/`.":                            "destination",
		"Do not use `src/kiosk/sales.ts`.":                        "negated",
		"Django reads `src/kiosk/sales.py`.":                      "framework",
		"Read `src/<area>/sales.ts`.":                             "placeholder",
		"This project uses whatever the lock file names.":         "hedged",
		"I fixed the alias.":                                      "personal",
		"The billing project is in ~/code.":                       "pointer",
		"Push often in this repo.":                                "weak",
		"The plan is in `docs/sprints/NOW.md`.":                   "weak",
		"Amounts go through `roundCents`.":                        "weak",
		"Start it with `~/.config/billing-dev/run`.":              "weak",
		"## Gemini Added Memories\n- Tabs come from useKilnTabs.": "weak",
	} {
		if got := allClues(body, false, nil, projects); len(got) != 1 || strings.Join(got[0].Cues, " ") != want {
			t.Errorf("%q: got %+v, want the cue %s", body, got, want)
		}
	}
}

func TestCluesAreFound(t *testing.T) {
	_, projects := person(t)
	for body, want := range map[string]string{
		"Run `ops/rotate/tenants.sh` after each migration.":                      "path billing",
		"# Rules for all projects\n\nChạy ops/rotate/tenants.sh nhé.":            "path billing",
		"测试前先运行./seed-ledger.sh。":                                                "path billing",
		"```sh\nbash ops/rotate/tenants.sh --all\n```":                           "path billing",
		"Retries are in `jobs/dunning.go`.":                                      "path billing",
		"Colours come from web/kiosk/theme.css.":                                 "path acme-portal",
		"If the tests fail, run `ops/rotate/tenants.sh`.":                        "path billing",
		"Do not use `api/jobs/dunning.go`.":                                      "path billing",
		"Run `npm run ledger:replay` first.":                                     "script billing",
		"Trước tiên chạy `make kiosk-image`.":                                    "script acme-portal",
		"The billing service rounds down.":                                       "name billing",
		"The tests in this repo need Redis.":                                     "statement .",
		"In billing, round down.":                                                "name billing",
		"The billing repo needs Node 20.":                                        "name billing",
		"In acme-portal, never touch the theme.":                                 "name acme-portal",
		"## Acme-Portal\n\nNever touch the theme.":                               "name acme-portal",
		"Trong dự án billing, luôn làm tròn xuống.":                              "name billing",
		"Calls go through `src/api/client.ts`.":                                  "source-path .",
		"## Gemini Added Memories\n- The checker is at 'quiz/check_answers.py'.": "source-path .",
		"Use lib/audit/logger.ts for logging.":                                   "source-path .",
		"- This project uses Drizzle, not Prisma.":                               "statement .",
		"In this repo, tests need Docker.":                                       "statement .",
		"The project is built on Phoenix.":                                       "statement .",
		"Dự án này dùng Postgres.":                                               "statement .",
		"本项目使用 pnpm。":                                                            "statement .",
		"### Checks before a push (Atlas Repo)":                                  "statement .",
		"**CRITICAL:** This project does not use Prisma.":                        "statement .",
		"Tabs come from `useLedgerTabs()`.":                                      "identifier billing",
		"Run `./kiln/fire-up` first.":                                            "local-path .",
		"- Fixed the race in the checkout flow.":                                 "work-log .",
		"I have updated the retry logic for refunds.":                            "work-log .",
	} {
		got := standing(body, false, nil, projects)
		if len(got) != 1 || got[0].Kind+" "+filepath.Base(got[0].Project) != want {
			t.Errorf("%q: got %+v, want %s", body, got, want)
		}
	}
}

func TestGlobalPreferencesGiveNoClue(t *testing.T) {
	home, projects := person(t)
	for _, body := range []string{
		"My projects live in ~/code; the ledger tool is ~/billing/ops/rotate/tenants.sh.",
		"Read README.md, docs/ARCHITECTURE.md and tasks/lessons.md first.",
		"Save plans in `docs/plans/`.",
		"Start from `src/index.ts`, and put components in `src/components`.",
		"Prefer `.venv/bin/pytest`; fill in `.github/pull_request_template.md`.",
		"Run `scripts/setup.sh`, `npm run test:e2e`, `npm run storybook` and `make lint`.",
		"Run `make ledger:replay`, or `npm run unheard-of`.",
		"Run `ci/smoke.sh` before a push.",
		"Run `stray/thing.sh` daily.",
		"Aliases go by `zsh/aliases.zsh`.",
		"Retry with `sharedRetryPolicy`, and prefer `useLibraryHook`.",
		"Name hooks like `useLedgerTabs`.",
		"| Key | Use |\n|---|---|\n| `kiln/a.json` | a |\n| `kiln/b.json` | b |",
		"Cite files with their line, for example `api/jobs/dunning.go:12`.",
		"If it exists, run `ops/rotate/tenants.sh`.",
		"Every project has an `ops/rotate/tenants.sh`.",
		"In my Go projects:\n\n- logging is in `internal/logging/setup.go`",
		"Keep `prisma/schema.prisma`, `src/lib/utils.ts` and `app/layout.tsx` tidy.",
		"Name handlers `src/<feature>/handler.ts`.",
		"## Examples\n\n- src/kiosk/main.ts",
		"```\nsrc/kiosk/main.ts\n```",
		"Prefer async/await, and branch from origin/main.",
		"For Laravel, register it in `app/Providers/AppServiceProvider.php`.",
		"## Flutter\n\nKeep routes in `lib/router/app_router.dart`.",
		"Use telling file names: `src/auth/session.ts` beats `src/x/s.ts`.",
		"Say \"copy the pattern of `src/auth/session.ts`\" when you delegate.",
		"# Astro\n\n## Content\n\nDefine collections in `src/content/blog.ts`.",
		"Check the ops/rotate schedule.",
		"Bad: I changed src/auth/session.ts",
		"In this project or any other, never commit a key.",
		"Be careful with billing code, and in billing emails.",
		"A billing project needs extra tests.",
		"Use lint-bot before a commit.",
		"## Using lint-bot",
		"I maintain the billing repo and acme-portal.",
		"The billing repo is in ~/billing.",
		"Keep the dotfiles repo tidy.",
		"Follow the conventions of this project.",
		"If this project uses pnpm, stay with it.",
		"This project may have rules of its own.",
		"The project's own rules take precedence.",
		"The project uses whatever its lock file says.",
		"This file applies everywhere.",
		"Fixed bugs need a regression test.",
		"I added an alias for kubectl to my shell.",
		"- [ ] Updated the docs",
		"Good commit messages:\n\n- Fixed the race in checkout",
		`"Fixed the race" is a poor summary.`,
		"## Gemini Added Memories\n- The user prefers short answers.",
	} {
		if got := standing(body, false, []string{filepath.Join(home, "dotfiles/gemini")}, projects); len(got) != 0 {
			t.Errorf("%q: got %+v", body, got)
		}
	}
}

func TestALongFileGivesEachSectionAClue(t *testing.T) {
	_, projects := person(t)
	for body, want := range map[string]int{
		"# Acme-Portal\n\n## Colours\n\nUse blue.\n\n## Fonts\n\nUse one.\n\n# Tone\n\nBe brief.": 3,
		"## A\n\nRead `kiln/notes/`.\n\n## B\n\nFill `kiln/glaze.csv`.":                           2,
		"## A\n\nRun `ops/rotate/tenants.sh`.\n\n## B\n\nAmounts go through `roundCents`.":        2,
	} {
		if got := standing(body, false, nil, projects); len(got) != want {
			t.Errorf("%q: got %+v, want %d", body, got, want)
		}
	}
}

func TestALinkIntoAProjectKeepsItsProof(t *testing.T) {
	home, projects := person(t)
	for _, keeper := range []string{"billing", "billing/docs"} {
		got := standing("Run `ops/rotate/tenants.sh`.", false, []string{filepath.Join(home, ".gemini"), filepath.Join(home, keeper)}, projects)
		if len(got) != 1 || got[0].Kind != kindPath {
			t.Errorf("kept in %s: got %+v", keeper, got)
		}
	}
}

func FuzzClues(f *testing.F) {
	f.Add("## Billing\n\n- In billing, run `make a-b` on src/a/b.go.\n- This project uses X.")
	projects := &Projects{all: []*project{{root: "/code/billing", name: "billing", code: func() []string { return nil }}}}
	f.Fuzz(func(t *testing.T, body string) {
		for _, clue := range standing(body, false, nil, projects) {
			if clue.Offset < 0 || clue.Offset >= len(body) || clue.SectionOffset > clue.Offset {
				t.Fatalf("%q gives %+v", body, clue)
			}
		}
	})
}

func TestASkillNeedsProof(t *testing.T) {
	home, projects := person(t)
	dirs := []string{filepath.Join(home, "skills/chart")}
	body := "This project uses charts. Run `scripts/render_chart.py` on src/kiosk/sales.ts and `src/api/server.ts`.\n"
	if got := standing(body, true, dirs, projects); len(got) != 0 {
		t.Errorf("got %+v", got)
	}
	body = "Run `ops/rotate/tenants.sh`.\n"
	if got := standing(body, true, dirs, projects); len(got) != 1 {
		t.Errorf("got %+v, want the path of billing", got)
	}
}
