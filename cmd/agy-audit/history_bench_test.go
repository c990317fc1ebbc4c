package main

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

var keepHomes = flag.String("keep-homes", "", "generate BenchmarkHistory's homes in this `folder`, for other tools to scan")

// BenchmarkHistory times the whole program, start-up and policies included, on generated
// conversations. It fails unless every planted key is reported. See docs/performance.md.
func BenchmarkHistory(b *testing.B) {
	program, sources := buildProgram(b), goSources(b)
	for _, size := range []struct {
		name                   string
		files, steps, stepSize int
		write                  func(*historyMaker, string, []string) error
	}{
		{"transcripts-100MB", 100, 200, 5e3, (*historyMaker).writeTranscript},
		{"databases-100MB", 100, 200, 5e3, (*historyMaker).writeDatabase},
		{"transcripts-1GB", 1000, 200, 5e3, (*historyMaker).writeTranscript},
		{"5000-conversations", 5000, 4, 5e3, (*historyMaker).writeTranscript},
		{"one-line-100MB", 1, 1, 1e8, (*historyMaker).writeTranscript},
	} {
		b.Run(size.name, func(b *testing.B) {
			home := filepath.Join(cmp.Or(*keepHomes, b.TempDir()), size.name)
			maker := &historyMaker{store: filepath.Join(home, ".gemini", "antigravity-cli"), random: seeded(size.name), sources: sources}
			for file := range size.files {
				steps := make([]string, size.steps)
				for i := range steps {
					steps[i] = maker.step(size.stepSize)
				}
				if err := size.write(maker, fmt.Sprintf("%08d-0000-4000-8000-000000000000", file), steps); err != nil {
					b.Fatal(err)
				}
			}
			report := timeProgram(b, program, "scan", home, "--home", home, "--scope", "history", "--format", "json")
			if found := strings.Count(report, `"severity": "error"`); found < maker.planted {
				b.Fatalf("%d of %d keys were found", found, maker.planted)
			}
		})
	}
}

// goSources returns real code and comments to fill conversations with. Tests and cryptography hold sample keys.
func goSources(b *testing.B) (sources []string) {
	b.Helper()
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		b.Fatal(err)
	}
	tree := os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))
	err = fs.WalkDir(tree, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.Contains(path, "test") || strings.Contains(path, "crypto") {
			return err
		}
		content, err := fs.ReadFile(tree, path)
		if len(content) > 1e4 && len(content) < 1e5 {
			sources = append(sources, string(content))
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return sources
}

// historyMaker writes Antigravity conversations with five keys to the megabyte.
type historyMaker struct {
	store   string
	random  *rand.Rand
	sources []string
	planted int
}

func (m *historyMaker) step(size int) string {
	const excerpt, excerptsPerKey = 5000, 40
	var text strings.Builder
	for text.Len() < size {
		source := m.sources[m.random.IntN(len(m.sources))]
		text.WriteString(source[m.random.IntN(len(source)-excerpt):][:excerpt])
		if m.random.IntN(excerptsPerKey) == 0 {
			text.WriteString("\n" + m.plant() + "\n")
		}
	}
	return text.String()
}

func (m *historyMaker) plant() string {
	m.planted++
	kinds := []string{"github", "aws", "google", "slack", "stripe", "anthropic"}
	key := fakeKey(kinds[m.random.IntN(len(kinds))], fmt.Sprint(m.planted))
	forms := []string{
		key, "It fails with " + key + ", again.", "TOKEN=" + key, `{"output":"{\"token\":\"` + key + `\"}"}`,
		base64.StdEncoding.EncodeToString([]byte("TOKEN=" + key)),
	}
	return forms[m.random.IntN(len(forms))]
}

func (m *historyMaker) writeTranscript(id string, steps []string) error {
	var lines strings.Builder
	for i, text := range steps {
		content, _ := json.Marshal(text)
		fmt.Fprintf(&lines, `{"step_index":%d,"source":"MODEL","type":"VIEW_FILE","created_at":"2026-06-01T09:00:00Z","content":%s}`+"\n", i, content)
	}
	return writeDated(filepath.Join(m.store, "brain", id, ".system_generated", "logs", "transcript.jsonl"), lines.String(), os.O_TRUNC)
}

func (m *historyMaker) writeDatabase(id string, steps []string) error {
	const viewFile = 8
	var rows []any
	for _, text := range steps {
		payload := []byte(text)
		for _, field := range []protowire.Number{4, 14} {
			payload = protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), payload)
		}
		rows = append(rows, payload)
	}
	path := filepath.Join(m.store, "conversations", id+".db")
	return errors.Join(
		runSQL(path, "DROP TABLE IF EXISTS steps; CREATE TABLE steps (idx integer PRIMARY KEY, step_type integer, metadata blob, step_payload blob)"),
		runSQL(path, "INSERT INTO steps (step_type, step_payload) VALUES "+strings.Repeat(fmt.Sprintf(",(%d, ?)", viewFile), len(rows))[1:], rows...),
	)
}
