// Package schedule hands a weekly job to the system's own scheduler, and takes it back.
package schedule

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/moby/sys/atomicwriter"
	"golang.org/x/text/encoding/unicode"
)

const description = "agy-audit weekly report"

// Names are the schedulers that New knows.
var Names = []string{"systemd", "cron", "launchd", "schtasks"}

// Account says whose schedule is meant.
type Account struct {
	Home string
	// ConfigHome is ~/.config, or where XDG_CONFIG_HOME has moved it.
	ConfigHome string
	// Foreign is true when Home is not the running user's. A scheduler serves the
	// user whatever the home, so none is called then, and only files are written.
	Foreign bool
}

// Unit is a job in a scheduler's own words.
type Unit struct {
	// Path is empty for a line of the crontab.
	Path  string
	Text  string
	utf16 bool
}

type backend interface {
	// files are the paths of the units, whatever the job.
	files() []string
	units(Job) ([]Unit, error)
	start(context.Context, []Unit) error
	stop(context.Context) error
	active(context.Context) (bool, error)
}

// Scheduler is one scheduler, for one account.
type Scheduler struct {
	Name    string
	account Account
	backend backend
}

// New returns the scheduler of that name. Given no name, it returns the one
// that holds the job, or else the one that this system uses.
func New(ctx context.Context, name string, account Account) (*Scheduler, error) {
	if name == "" {
		saved, err := readRecord(account)
		if err != nil {
			return nil, err
		}
		if name = saved.Scheduler; name == "" {
			name = native(ctx, account)
		}
	}
	backends := map[string]backend{
		"systemd": systemd{account}, "cron": cron{}, "launchd": launchd{account}, "schtasks": taskScheduler{account},
	}
	if backends[name] == nil {
		return nil, fmt.Errorf("unknown scheduler %q: use one of %s", name, strings.Join(Names, ", "))
	}
	return &Scheduler{Name: name, account: account, backend: backends[name]}, nil
}

func native(ctx context.Context, account Account) string {
	switch {
	case runtime.GOOS == "darwin":
		return "launchd"
	case runtime.GOOS == "windows":
		return "schtasks"
	case account.Foreign || !installed("crontab"):
		return "systemd"
	}
	// Containers and WSL often have systemctl, and no user manager behind it.
	if _, err := systemctl(ctx, "show-environment"); err != nil {
		return "cron"
	}
	return "systemd"
}

// Units returns what Install would hand to the scheduler.
func (s *Scheduler) Units(job Job) ([]Unit, error) {
	if err := job.checkText(); err != nil {
		return nil, err
	}
	return s.backend.units(job)
}

// Install schedules the job in place of any earlier one, and returns its units.
func (s *Scheduler) Install(ctx context.Context, job Job) ([]Unit, error) {
	units, err := s.Units(job)
	if err != nil {
		return nil, err
	}
	if s.account.Foreign && len(s.backend.files()) == 0 {
		return nil, errors.New("a crontab belongs to a user, not to the folder that --home names: see the line with --print, or leave out --home")
	}
	saved, err := readRecord(s.account)
	if err != nil {
		return nil, err
	}
	if saved.Scheduler != "" && saved.Scheduler != s.Name {
		return nil, fmt.Errorf(`%s already runs the report: run "agy-audit schedule remove" first`, saved.Scheduler)
	}
	if err := s.writeAndStart(ctx, units); err != nil {
		if saved.Scheduler == "" {
			err = errors.Join(err, removeFiles(s.backend.files()))
		}
		return nil, err
	}
	return units, writeRecord(s.account, record{Version: recordVersion, Scheduler: s.Name, Job: &job})
}

func (s *Scheduler) writeAndStart(ctx context.Context, units []Unit) error {
	for _, unit := range units {
		if err := unit.write(); err != nil {
			return err
		}
	}
	if s.account.Foreign {
		return nil
	}
	return s.backend.start(ctx, units)
}

// Status is how a schedule stands.
type Status struct {
	// Job is nil unless Install has recorded one for this scheduler.
	Job *Job
	// Files are the units that exist.
	Files []string
	// Active is true when the scheduler itself says that it has the job.
	Active bool
}

// Installed says whether there is any trace of a schedule.
func (s Status) Installed() bool { return s.Job != nil || len(s.Files) > 0 || s.Active }

// Status looks at the files, and asks the scheduler.
func (s *Scheduler) Status(ctx context.Context) (status Status, err error) {
	saved, err := readRecord(s.account)
	if err != nil {
		return status, err
	}
	if saved.Scheduler == s.Name {
		status.Job = saved.Job
	}
	for _, path := range s.backend.files() {
		if _, err := os.Lstat(path); err == nil {
			status.Files = append(status.Files, path)
		}
	}
	// A job of our name that left no trace in this home belongs to another home.
	if !s.account.Foreign && (status.Installed() || len(s.backend.files()) == 0) {
		status.Active, err = s.backend.active(ctx)
	}
	return status, err
}

// Remove undoes what Status found. The reports stay.
func (s *Scheduler) Remove(ctx context.Context, status Status) error {
	if status.Active {
		if err := s.backend.stop(ctx); err != nil {
			return err
		}
	}
	if err := removeFiles(status.Files); err != nil || status.Job == nil {
		return err
	}
	return os.Remove(recordPath(s.account))
}

func (u Unit) write() (err error) {
	if u.Path == "" {
		return nil
	}
	data := []byte(u.Text)
	if u.utf16 {
		if data, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data); err != nil {
			return err
		}
	}
	return writeFile(u.Path, data, 0o644)
}

func writeFile(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, data, mode)
}

func removeFiles(paths []string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
