package change

import (
	"slices"
	"strings"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// Side is the state before a change, or after it.
type Side struct {
	Files    []facts.File
	Findings []finding.Finding
}

// Difference is what a change does to the findings.
type Difference struct {
	Renamed Renames
	// Gone are the findings that only the earlier side has.
	Gone []finding.Finding
	// kept holds the later findings that were there before, and no better then.
	kept map[[2]string]bool
}

// Adds says whether a finding of the later side is new, larger or more severe.
func (d Difference) Adds(f finding.Finding) bool { return !d.kept[[2]string{f.Policy, f.Fingerprint}] }

// Diff pairs each finding with its earlier self. Fingerprints would not do: they change
// with a file's name, and pass from one finding to the next when a like one is put above it.
func Diff(before, after Side, policies []finding.Policy) Difference {
	d := Difference{Renamed: findRenames(before.Files, after.Files), kept: map[[2]string]bool{}}
	families := map[string]string{}
	for _, policy := range policies {
		families[policy.ID] = policy.Family
	}
	earlier, later := describe(before, d.Renamed, families), describe(after, nil, families)
	for way := range waysToPair {
		waiting := map[identity][]*fault{}
		for _, old := range earlier {
			if id := old.identities[way]; !old.paired && id != (identity{}) {
				waiting[id] = append(waiting[id], old)
			}
		}
		for _, f := range later {
			id := f.identities[way]
			if f.paired || len(waiting[id]) == 0 {
				continue
			}
			old := waiting[id][0]
			waiting[id], old.paired, f.paired = waiting[id][1:], true, true
			d.kept[[2]string{f.Policy, f.Fingerprint}] = f.Measure <= old.Measure && old.Severity.AtLeast(f.Severity)
		}
	}
	for _, old := range earlier {
		if !old.paired {
			d.Gone = append(d.Gone, old.Finding)
		}
	}
	return d
}

// The ways to pair findings, surest first.
const (
	byLine   = iota // the same fault, on a line that reads the same
	byKey           // the same fault in the file
	byFiles         // a fault between the same files, which is told at the other one once a rename has changed their order
	byFamily        // the same name, which a sister policy judges once a move has cut the line off from its history
	waysToPair
)

type identity struct{ judge, path, key, line string }

type fault struct {
	finding.Finding
	// identities has the zero value for a way that does not apply.
	identities [waysToPair]identity
	paired     bool
}

func describe(side Side, renamed Renames, families map[string]string) []*fault {
	files, lines := byPath(side.Files), map[string][]string{}
	faults := make([]*fault, len(side.Findings))
	for i, f := range side.Findings {
		if file := files[f.Path]; file != nil && lines[f.Path] == nil {
			lines[f.Path] = strings.Split(file.Text, "\n")
		}
		path, key, line := renamed.Now(f.Path), renamed.Now(f.Key), ""
		if f.Line > 0 && f.Line <= len(lines[f.Path]) {
			line = strings.TrimSpace(lines[f.Path][f.Line-1])
		}
		faults[i] = &fault{Finding: f}
		ids := &faults[i].identities
		ids[byLine], ids[byKey] = identity{f.Policy, path, key, line}, identity{f.Policy, path, key, ""}
		if paths := filesOf(f, renamed); len(paths) > 1 {
			ids[byFiles] = identity{judge: f.Policy, path: strings.Join(paths, "\x00")}
		}
		if key != "" && line != "" && families[f.Policy] == "stale" {
			ids[byFamily] = identity{families[f.Policy], path, key, line}
		}
	}
	return faults
}

func filesOf(f finding.Finding, renamed Renames) []string {
	paths := []string{renamed.Now(f.Path)}
	for _, related := range f.Related {
		paths = append(paths, renamed.Now(related.Path))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
