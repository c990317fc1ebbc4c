package config

import (
	"fmt"
	"path/filepath"

	"agy-audit/cmd/agy-audit/internal/triage"
)

const baselineLimit = 64 << 20

func (s *Settings) chooseBaseline(v value) {
	if s.baselineChosen = v.isSet(); !s.baselineChosen {
		s.Baseline = s.inRepo(baselineName)
		return
	}
	// "baseline" writes this file, so a repository must not aim it at one that git or an agent obeys.
	if s.Baseline = s.locate(v); v.fromRepo() && s.Baseline.Disk != "" && filepath.Ext(s.Baseline.Disk) != ".json" {
		v.expect("a file whose name ends in .json")
	}
}

// ReadBaseline returns the baseline, which is empty if there is none. One that
// was chosen must exist, unless it is about to be written.
func (s *Settings) ReadBaseline(forWriting bool) (triage.Baseline, error) {
	path := s.Baseline
	if path.Disk == "" || !path.exists() && (forWriting || s.committed != nil || !s.baselineChosen) {
		return triage.Baseline{}, nil
	}
	if !path.exists() {
		return triage.Baseline{}, fmt.Errorf(`there is no baseline %s: "agy-audit baseline" writes one`, path.Name)
	}
	if path.InRepo {
		if _, err := s.classify(path.Disk); err != nil {
			return triage.Baseline{}, err
		}
	}
	text, err := path.read(baselineLimit)
	if err != nil {
		return triage.Baseline{}, fmt.Errorf("cannot read the baseline %s: %w", path.Name, err)
	}
	baseline, err := triage.ParseBaseline(text)
	if err != nil {
		return baseline, fmt.Errorf("cannot read the baseline %s: %w\n"+`"agy-audit baseline" writes a new one, once no file has that name`, path.Name, err)
	}
	return baseline, nil
}
