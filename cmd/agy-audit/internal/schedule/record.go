package schedule

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const recordVersion = 1

// record remembers what was installed, so that no scheduler's format has to be read back.
type record struct {
	Version   int    `json:"version"`
	Scheduler string `json:"scheduler"`
	Job       *Job   `json:"job"`
}

func recordPath(account Account) string {
	return filepath.Join(account.ConfigHome, "agy-audit", "schedule.json")
}

// readRecord returns the zero record when nothing is installed.
func readRecord(account Account) (saved record, err error) {
	path := recordPath(account)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return saved, nil
	}
	if err != nil {
		return saved, err
	}
	err = json.Unmarshal(data, &saved)
	switch {
	case saved.Version > recordVersion:
		return saved, fmt.Errorf("%s was written by a newer agy-audit: upgrade this one", path)
	case err != nil || saved.Job == nil || len(saved.Job.Command) == 0:
		return saved, fmt.Errorf(`%s is damaged: delete it and run "agy-audit schedule install" again`, path)
	}
	return saved, nil
}

func writeRecord(account Account, saved record) error {
	data, err := json.MarshalIndent(saved, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(recordPath(account), append(data, '\n'), 0o600)
}
