package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

func TestContextAgreesWithTheAgents(t *testing.T) {
	for agent := range names {
		version, answers := answersOf(agent)
		for _, s := range sessionsOf(t, agent) {
			t.Run(agent+"/"+s.name, func(t *testing.T) {
				t.Parallel()
				w := s.build(t)
				claims := w.claims(t, s)
				lines := strings.Split(strings.TrimSuffix(answers[s.name], "\n"), "\n")
				for i, p := range w.places {
					times, label, _ := strings.Cut(lines[min(i, len(lines)-1)], " ")
					if label != p.label || len(lines) != len(w.places) {
						t.Fatal("the answers are not for this layout: run .ci/record-agents")
					}
					if entry := claims[resolved(p.path)]; entry.Fate == facts.FateMayLoad || sends(entry, p) != (times != "0") {
						t.Errorf("%s: sent %s times by %s, but we say %q (%s, %s)", label, times, version, entry.Fate, entry.Activation, entry.Why)
					}
				}
			})
		}
	}
}

func TestTheManualNamesTheRecordedVersions(t *testing.T) {
	page, err := os.ReadFile("../../docs/agents.md")
	must(t, err)
	for agent := range names {
		if version, _ := answersOf(agent); !strings.Contains(string(page), version+" was run") {
			t.Errorf("docs/agents.md does not say of %s that %s was run", agent, version)
		}
	}
}

// claims returns the entry by which each file loads most, by its path free of links.
func (w *world) claims(t *testing.T, s session) map[string]facts.Entry {
	t.Helper()
	inventory, err := scanner.Scan(t.Context(), scanner.Options{
		Path: filepath.Join(w.Repo, s.start), Home: w.Home, Now: time.Now(), Agents: []string{s.agent}, ForFile: s.read, LoadingOnly: true,
	})
	must(t, err)
	claims := map[string]facts.Entry{}
	claim := func(entry facts.Entry) {
		path := filepath.Join(w.Repo, entry.Path)
		if inHome, ok := strings.CutPrefix(entry.Path, "~/"); ok {
			path = filepath.Join(w.Home, inHome)
		} else if filepath.IsAbs(entry.Path) {
			path = entry.Path
		}
		if path = resolved(path); !sends(claims[path], place{}) {
			claims[path] = entry
		}
	}
	for _, context := range inventory.Contexts {
		for _, entry := range context.Entries {
			if !context.Start {
				break
			}
			claim(entry)
			for _, file := range entry.Includes {
				claim(facts.Entry{Path: file.Path, Fate: file.Fate})
			}
		}
	}
	return claims
}

// sends says whether an entry has the word at a place reach the model. In a skill, that is in its description.
func sends(entry facts.Entry, p place) bool {
	switch entry.Fate {
	case facts.FateCut:
		return p.line < entry.CutLine || entry.ResumeLine > 0 && p.line >= entry.ResumeLine
	case facts.FateOnDemand:
		return entry.Listed
	}
	return entry.Fate == facts.FateLoaded
}

func resolved(path string) string {
	target, _ := filepath.EvalSymlinks(path) // what does not exist holds no place
	return target
}
