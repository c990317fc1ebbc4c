package scanner_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// world is a repository and a home, side by side in one folder. Names are relative to that folder.
type world struct {
	*testing.T
	dir     string
	session *scanner.Session
}

const alwaysOn = "---\ntrigger: always_on\n---\n"

var token = "ghp_" + "41Zq8Lm3Xv7Rt1Kd9Wb5" + "Hs2Np6Jc4Fy0GaUe"

func newWorld(t *testing.T) world {
	t.Helper()
	t.Parallel()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	w := world{t, dir, scanner.NewSession()}
	w.check(err)
	t.Cleanup(w.session.Close)
	w.save(map[string][]byte{
		"home/.gemini/GEMINI.md":    []byte("Be brief.\n"),
		"repo/AGENTS.md":            []byte("Read `src/api/old.ts`, and run `npm run lint`.\n"),
		"repo/.agents/rules/db.md":  []byte(alwaysOn + "Never drop a table.\n"),
		"repo/.agents/rules/old.md": []byte(alwaysOn + "Indent with tabs.\n"),
		"repo/package.json":         []byte(`{"scripts": {"lint": "eslint", "test": "jest"}}`),
		"repo/src/api/old.ts":       {}, "repo/src/api/other.ts": {},
	})
	w.git("init", "-q", "-b", "main")
	w.commit()
	return w
}

func (w world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) path(name string) string { return filepath.Join(w.dir, name) }

func (w world) save(files map[string][]byte) {
	for name, data := range files {
		if data == nil {
			w.check(os.RemoveAll(w.path(name)))
			continue
		}
		w.check(os.MkdirAll(filepath.Dir(w.path(name)), 0o700))
		w.check(os.WriteFile(w.path(name), data, 0o600))
	}
}

func (w world) link(name, destination string) {
	if err := os.Symlink(filepath.FromSlash(destination), w.path(name)); err != nil {
		w.Skip("no links here:", err)
	}
}

func (w world) git(args ...string) {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), "git", append([]string{"-c", "user.name=Kim", "-c", "user.email=kim@example.com"}, args...)...) //nolint:gosec // The tests give the arguments.
	cmd.Dir, cmd.Env = w.path("repo"), []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("git %v: %v: %s", args, err, out)
	}
}

func (w world) commit() {
	w.git("add", "-A")
	w.git("commit", "-q", "-m", "Change")
}

func (w world) options(name string, drafts map[string][]byte) scanner.Options {
	options := scanner.Options{Path: w.path(name), Home: w.path("home"), Now: time.Now(), Drafts: map[string][]byte{}}
	for name, data := range drafts {
		options.Drafts[w.path(name)] = data
	}
	return options
}

func (w world) scan(options scanner.Options) *facts.Inventory {
	w.Helper()
	inventory, err := w.session.Scan(w.Context(), options)
	w.check(err)
	return inventory
}

func (w world) scanAfresh(name string) *facts.Inventory {
	w.Helper()
	inventory, err := scanner.Scan(w.Context(), w.options(name, nil))
	w.check(err)
	return inventory
}

func (w world) wantSame(got, want *facts.Inventory) {
	w.Helper()
	got.Today = want.Today // midnight may have passed
	gotParts, wantParts := w.parts(got), w.parts(want)
	names := maps.Clone(gotParts)
	maps.Copy(names, wantParts)
	for name := range names {
		if !bytes.Equal(gotParts[name], wantParts[name]) {
			w.Errorf("%s differ:\n got %s\nwant %s", name, gotParts[name], wantParts[name])
		}
	}
}

func (w world) parts(inventory *facts.Inventory) (parts map[string]json.RawMessage) {
	data, err := json.Marshal(inventory)
	w.check(err)
	w.check(json.Unmarshal(data, &parts))
	return parts
}

func (w world) wantFiles(inventory *facts.Inventory, want ...string) {
	w.Helper()
	var got []string
	for _, file := range inventory.Files {
		got = append(got, file.Path)
	}
	if !slices.Equal(got, want) {
		w.Errorf("files = %q, want %q", got, want)
	}
}

func TestDraftsGiveTheFactsOfSavedFiles(t *testing.T) {
	w := newWorld(t)
	w.link("repo/CLAUDE.md", "AGENTS.md")
	drafts := map[string][]byte{
		"repo/CLAUDE.md":                           []byte("Read `src/api/old.ts` and `src/api/new.ts`, and run `npm run lint`.\r\n"),
		"repo/.agents/rules/old.md":                nil,
		"repo/web/.agents/rules/new.md":            []byte(alwaysOn + "Use the token " + token + ".\n\n@[notes](../../notes.md)\n"),
		"repo/web/notes.md":                        []byte("Always use pnpm.\n"),
		"repo/src/api/old.ts":                      nil,
		"repo/src/api/new.ts":                      {},
		"repo/package.json":                        []byte(`{"scripts": {"test": "jest"}}`),
		"home/.gemini/config/skills/ship/SKILL.md": []byte("---\nname: ship\ndescription: Use to ship.\n---\nTag first.\n"),
		"home/.codex/AGENTS.md":                    []byte("Be kind.\n"),
	}
	before := w.scanAfresh("repo")
	whole, one := w.scan(w.options("repo", drafts)), w.scan(w.options("repo/web/.agents/rules/new.md", drafts))
	w.wantFiles(whole, ".agents/rules/db.md", "AGENTS.md", "web/.agents/rules/new.md", "web/notes.md",
		"~/.codex/AGENTS.md", "~/.gemini/GEMINI.md", "~/.gemini/config/skills/ship/SKILL.md")
	if len(one.Secrets) != 1 || one.Only != "web/.agents/rules/new.md" {
		t.Errorf("the draft alone: only = %q, secrets = %+v", one.Only, one.Secrets)
	}
	if len(whole.MissingPaths) != 1 || len(whole.MissingScripts) != 1 {
		t.Errorf("missing: paths %+v, scripts %+v; want one of each", whole.MissingPaths, whole.MissingScripts)
	}
	w.wantSame(w.scan(w.options("repo", nil)), before)

	w.save(drafts)
	w.wantSame(whole, w.scanAfresh("repo"))
	w.wantSame(one, w.scanAfresh("repo/web/.agents/rules/new.md"))
}

func TestACommitGivesTheFactsOfItsCheckout(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has words of its own for a dead or looping link")
	}
	w := newWorld(t)
	w.save(map[string][]byte{
		"repo/shared/rules/style.md": []byte(alwaysOn + "See `src/api/other.ts`.\n"),
		"repo/web/AGENTS.md":         []byte("Build with `npm run test`.\n"),
		"repo/src/api/old.ts":        nil,
		"outside.md":                 []byte("Not ours.\n"),
	})
	w.check(os.MkdirAll(w.path("repo/web/.agents"), 0o700))
	for name, destination := range map[string]string{
		"CLAUDE.md": "AGENTS.md", "web/.agents/rules": "../../shared/rules", "GEMINI.md": "../outside.md",
		".agents/rules/dead.md": "nothing.md", ".agents/rules/loop.md": "loop.md",
	} {
		w.link("repo/"+name, destination)
	}
	w.commit()
	w.git("tag", "base")
	names := []string{"repo", "repo/web", "repo/web/AGENTS.md"}
	var checkedOut []*facts.Inventory
	for _, name := range names {
		checkedOut = append(checkedOut, w.scanAfresh(name))
	}
	w.wantFiles(checkedOut[0], ".agents/rules/db.md", ".agents/rules/dead.md", ".agents/rules/loop.md", ".agents/rules/old.md",
		"AGENTS.md", "GEMINI.md", "shared/rules/style.md", "web/AGENTS.md", "~/.gemini/GEMINI.md")

	w.save(map[string][]byte{
		"repo/web": nil, "repo/shared": nil, "repo/src/api/other.ts": nil, "repo/src/api/old.ts": {},
		"repo/package.json": []byte("{}"), "repo/AGENTS.md": []byte("Changed.\n"), "repo/learning_proposal.md": []byte("# Idea\n"),
	})
	w.commit()
	w.save(map[string][]byte{"repo/.agents/rules/untracked.md": []byte(alwaysOn + "New.\n")})
	for i, name := range names {
		options := w.options(name, nil)
		options.Commit = "base"
		w.wantSame(w.scan(options), checkedOut[i])
	}
}

func TestDraftsLieOnTopOfACommit(t *testing.T) {
	w := newWorld(t)
	w.save(map[string][]byte{"repo/.agents": nil, "repo/GEMINI.md": []byte("Untracked.\n")})
	options := w.options("repo", map[string][]byte{"repo/.agents/rules/old.md": nil, "repo/.agents/rules/new.md": []byte("New.\n")})
	options.Commit = "HEAD"
	w.wantFiles(w.scan(options), ".agents/rules/db.md", ".agents/rules/new.md", "AGENTS.md", "~/.gemini/GEMINI.md")
}

func TestSourcesThatCannotBeRead(t *testing.T) {
	w := newWorld(t)
	for want, adjust := range map[string]func(*scanner.Options){
		`git knows no commit "nope"`:    func(o *scanner.Options) { o.Commit = "nope" },
		`git knows no commit "--all"`:   func(o *scanner.Options) { o.Commit = "--all" },
		"it is not in a git repository": func(o *scanner.Options) { o.Commit, o.Path = "HEAD", o.Home },
		"is a home folder":              func(o *scanner.Options) { o.Commit, o.Home = "HEAD", o.Path },
		"its path is not absolute":      func(o *scanner.Options) { o.Drafts["AGENTS.md"] = []byte("x") },
		"src: it is a folder":           func(o *scanner.Options) { o.Drafts[w.path("repo/src")] = []byte("x") },
		"cannot use the draft of":       func(o *scanner.Options) { o.Drafts[w.path("repo/AGENTS.md/x.md")] = []byte("x") },
	} {
		if want == "cannot use the draft of" && runtime.GOOS == "windows" {
			continue // it has one error for a missing folder and for a file in a folder's place
		}
		options := w.options("repo", nil)
		adjust(&options)
		if _, err := w.session.Scan(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
	}
}

func TestASessionSeesFilesChange(t *testing.T) {
	w := newWorld(t)
	rule := w.path("repo/.agents/rules/db.md")
	w.wantSame(w.scan(w.options("repo", nil)), w.scanAfresh("repo"))
	info, err := os.Stat(rule)
	w.check(err)
	w.save(map[string][]byte{
		"repo/.agents/rules/db.md": []byte(alwaysOn + "Never drop a index.\n"), // of the same size, and below of the same date
		"repo/web/AGENTS.md":       []byte("Use " + token + ".\n"),
		"repo/src/api/old.ts":      nil,
		"repo/package.json":        []byte("{}"),
	})
	w.check(os.Chtimes(rule, info.ModTime(), info.ModTime()))
	w.wantSame(w.scan(w.options("repo", nil)), w.scanAfresh("repo"))
}

func TestASessionSeesTheSecretRulesChange(t *testing.T) {
	w := newWorld(t)
	options := w.options("repo", map[string][]byte{"repo/GEMINI.md": []byte("Use acme_Zq8Lm3Xv7Rt1Kd9Wb5.\n")})
	options.RulesFile = w.path("rules.toml")
	for want, rules := range []string{"", "[[rules]]\nid = 'acme'\nregex = 'acme_\\w{18}'\nkeywords = ['acme_']\n"} {
		w.save(map[string][]byte{"rules.toml": []byte(rules)})
		if got := w.scan(options).Secrets; len(got) != want {
			t.Errorf("with the rules %q, secrets = %+v", rules, got)
		}
	}
}

func TestScansOfASessionRunSideBySide(t *testing.T) {
	w := newWorld(t)
	w.save(map[string][]byte{"home/.gemini/GEMINI.md": []byte("Use " + token + " until 2020-01-01.\n")})
	want, got := w.scanAfresh("repo"), make([]*facts.Inventory, 4)
	errs := make([]error, len(got))
	var scans sync.WaitGroup
	for i := range got {
		scans.Go(func() { got[i], errs[i] = w.session.Scan(t.Context(), w.options("repo", nil)) })
	}
	scans.Wait()
	for i := range got {
		w.check(errs[i])
		w.wantSame(got[i], want)
	}
}

func TestTheFactsOfEachScanAreTheCallersOwn(t *testing.T) {
	w := newWorld(t)
	w.save(map[string][]byte{"repo/.agents/rules/db.md": []byte("---\ntrigger: glob\nglobs: [\"*.sql\"]\n---\nNever drop a table.\n")})
	header := w.scan(w.options("repo", nil)).Files[0].Frontmatter
	header.Fields["trigger"], header.Fields["globs"].([]any)[0], header.Keys[0].Raw = "changed", "changed", "changed"
	w.wantSame(w.scan(w.options("repo", nil)), w.scanAfresh("repo"))
}

func TestACommitsLinkDoesNotLeadTheScanElsewhere(t *testing.T) {
	w := newWorld(t)
	w.link("repo/web", "../home")
	w.commit()
	w.save(map[string][]byte{"repo/web": nil})
	options := w.options("repo/web", nil)
	options.Commit = "HEAD"
	if _, err := w.session.Scan(t.Context(), options); err == nil || !strings.Contains(err.Error(), "outside this repository") {
		t.Errorf("error = %v", err)
	}
}

func TestADraftOfAProposalIsReviewed(t *testing.T) {
	w := newWorld(t)
	options := w.options("repo", map[string][]byte{
		"repo/learning_proposal.md": []byte("# Learn\n\nTarget: `.agents/rules/new.md`\n\n```markdown\n" + alwaysOn + "Use pnpm.\n```\n"),
	})
	options.Review = true
	inventory := w.scan(options)
	if inventory.Only != "learning_proposal.md" || len(inventory.Proposals) != 1 || len(inventory.Proposals[0].Targets) != 1 {
		t.Fatalf("only = %q, proposals = %+v", inventory.Only, inventory.Proposals)
	}
	if effect := inventory.Proposals[0].Targets[0].Effect; effect == nil || !effect.Creates || effect.After.Bytes <= effect.Before.Bytes {
		t.Errorf("effect = %+v", effect)
	}
}
