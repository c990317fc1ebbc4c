package cleanup

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"agy-audit/internal/textfile"
)

// Open reads a saved report. Its error names the file.
func Open(path string) (*Report, error) {
	report, err := open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the saved report %s: %w", path, textfile.Cause(err))
	}
	return report, nil
}

func open(path string) (*Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// Windows PowerShell saves redirected output as UTF-16.
	data, err := io.ReadAll(textfile.NewReader(file))
	if err != nil {
		return nil, err
	}
	return decode(data)
}

func decode(data []byte) (*Report, error) {
	var report Report
	// After a field of the wrong type the rest is still decoded, so a newer version is always seen.
	err := json.Unmarshal(data, &report)
	typeErr, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case report.Version > Version:
		return nil, fmt.Errorf("it is version %d and this agy-audit reads up to version %d: upgrade agy-audit", report.Version, Version)
	case len(data) == 0:
		return nil, errors.New("it is empty")
	case wrongType && typeErr.Field != "" && report.Repositories != nil:
		return nil, fmt.Errorf("it is damaged: %q cannot be a JSON %s", typeErr.Field, typeErr.Value)
	case err != nil && !wrongType:
		return nil, fmt.Errorf("it is damaged or not JSON: %w", err)
	case report.Version < 1 || report.Findings == nil || report.Repositories == nil:
		return nil, errors.New(`it was not written by "agy-audit report --format json"`)
	}
	if err := report.check(); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	report.restoreRoles()
	return &report, nil
}

// check finds the damage that leaves a report well-formed JSON.
func (r *Report) check() error {
	if _, err := time.Parse(time.DateOnly, r.Date); err != nil {
		return fmt.Errorf("its date %q is not of the form 2006-01-02", r.Date)
	}
	known := map[string]bool{"": true}
	for _, repo := range r.Repositories {
		if known[repo.Name] {
			return fmt.Errorf("the repository name %q is empty or used twice", repo.Name)
		}
		known[repo.Name] = true
	}
	for i, f := range r.Findings {
		switch {
		case f.Policy == "" || f.Fingerprint == "" || Rank(f.Severity) < 0:
			return fmt.Errorf("finding %d lacks a policy, a fingerprint or a known severity", i+1)
		case !known[f.Repository]:
			return fmt.Errorf("finding %d belongs to %q, which is not among its repositories", i+1, f.Repository)
		}
	}
	if i := slices.IndexFunc(r.Secrets, func(s Secret) bool { return len(s.Trail) == 0 }); i >= 0 {
		return fmt.Errorf("secret %d has no trail", i+1)
	}
	return nil
}
