package cleanup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"agy-audit/internal/lazy"
)

// datedName matches the files that an archive owns, and no others.
var datedName = lazy.Regexp(`^agy-audit-(\d{4}-\d\d-\d\d)\.(?:json|html)$`)

// Archive is a folder of dated reports, which may hold other files too.
type Archive struct {
	dir string
	// dates are those of the reports that were there when it was opened, oldest first.
	dates []string
}

// OpenArchive lists a folder's reports, and creates the folder if need be.
func OpenArchive(dir string) (*Archive, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot use %s as the archive: %w", dir, err)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as the archive: %w", dir, err)
	}
	archive := &Archive{dir: dir}
	for _, entry := range entries {
		if match := datedName().FindStringSubmatch(entry.Name()); match != nil && entry.Type().IsRegular() {
			archive.dates = append(archive.dates, match[1])
		}
	}
	archive.dates = slices.Compact(archive.dates)
	return archive, nil
}

// Path is where the report of a date goes, as json or html.
func (a *Archive) Path(date, format string) string {
	return filepath.Join(a.dir, "agy-audit-"+date+"."+format)
}

// LatestPage is where the archive in dir has a copy of its newest page.
func LatestPage(dir string) string { return filepath.Join(dir, "latest.html") }

// Last opens the report to compare one of this date with, or gives nil. That is the
// newest of an earlier day, so that a second run does not wipe out the week's changes,
// or else the day's own. One that cannot be read must not stop every later run:
// it is passed over, and its error returned.
func (a *Archive) Last(date string) (last *Report, passedOver []error) {
	earlier, _ := slices.BinarySearch(a.dates, date)
	candidates := append([]string{date}, a.dates[:earlier]...)
	for _, candidate := range slices.Backward(candidates) {
		report, err := Open(a.Path(candidate, "json"))
		if err == nil {
			return report, passedOver
		}
		if !errors.Is(err, os.ErrNotExist) {
			passedOver = append(passedOver, err)
		}
	}
	return nil, passedOver
}

// Prune removes the oldest reports until keep are left, that of date among them.
func (a *Archive) Prune(date string, keep int) error {
	others := slices.DeleteFunc(slices.Clone(a.dates), func(d string) bool { return d == date })
	var errs []error
	for _, old := range others[:max(0, len(others)-(keep-1))] {
		for _, format := range []string{"json", "html"} {
			if info, err := os.Lstat(a.Path(old, format)); err == nil && info.Mode().IsRegular() {
				errs = append(errs, os.Remove(a.Path(old, format)))
			}
		}
	}
	return errors.Join(errs...)
}
