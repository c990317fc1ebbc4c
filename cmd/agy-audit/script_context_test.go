package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
)

func (s script) contexts(args []string) []facts.Context {
	stdout := s.expectExit(exitClean, append([]string{"context", "--format", "json"}, args...)...)
	var report struct{ Contexts []facts.Context }
	s.Check(json.Unmarshal([]byte(stdout), &report))
	return report.Contexts
}

func (s script) loads(args []string) {
	split := slices.Index(args, "--")
	if split < 1 {
		s.Fatalf("usage: loads AGENT [ARG...] -- [LINE...]")
	}
	got, want := fateLines(s.contexts(append([]string{"--agent"}, args[:split]...))[0]), slices.Sorted(slices.Values(args[split+1:]))
	if !slices.Equal(got, want) {
		s.Fatalf("fates:\n\t%s\nwant:\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func (s script) detects(want []string) {
	var got []string
	for _, context := range s.contexts(nil) {
		got = append(got, context.Agent)
	}
	if !slices.Equal(got, want) {
		s.Fatalf("agents in use: %v, want %v", got, want)
	}
}

func (s script) slug(args []string) {
	dir, err := filepath.EvalSymlinks(s.MkAbs(args[1]))
	s.Check(err)
	s.Setenv(args[0], regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(dir, "-"))
}

// fateLines gives each entry as "fate path", with ":line" for a cut, and each include as "fate +path", sorted.
func fateLines(context facts.Context) (lines []string) {
	for _, entry := range context.Entries {
		line := fmt.Sprintf("%s %s", entry.Fate, entry.Path)
		if entry.CutLine > 0 {
			line += fmt.Sprintf(":%d", entry.CutLine)
		}
		lines = append(lines, line)
		for _, file := range entry.Includes {
			lines = append(lines, fmt.Sprintf("%s +%s", file.Fate, file.Path))
		}
	}
	slices.Sort(lines)
	return lines
}
