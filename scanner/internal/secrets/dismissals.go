package secrets

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"

	"agy-audit/internal/textfile"
)

const dismissalsVersion = 1

// Dismissals are the values that a user has marked as rotated or false.
type Dismissals struct {
	file   dismissalsFile
	hashes map[string]bool
}

// dismissalsFile is the stored form, which must stay readable for ever.
type dismissalsFile struct {
	Version int `json:"version"`
	// Salt is random for each file, so that a hash is of no use with any other.
	Salt    string      `json:"salt"`
	Secrets []dismissal `json:"secrets"`
}

type dismissal struct {
	// Hash is the HMAC-SHA-256 of the value, with the salt as its key. The rest is for people.
	Hash   string `json:"hash"`
	Kind   string `json:"kind"`
	Date   string `json:"date"`
	Reason string `json:"reason"`
}

// ReadDismissals reads a file that need not exist. A damaged one is an error,
// since ignoring it would bring back every finding with no word of why.
func ReadDismissals(path string) (*Dismissals, error) {
	const largest = 64 << 20
	d := &Dismissals{file: dismissalsFile{Version: dismissalsVersion}, hashes: map[string]bool{}}
	if path == "" {
		return d, nil
	}
	text, err := textfile.Read(path, largest)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return d, nil
	}
	if err == nil {
		err = d.parse(text)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the dismissed secrets in %s: %w", path, err)
	}
	return d, nil
}

func (d *Dismissals) parse(text string) error {
	const remedy = "; mend the file, or delete it and dismiss the secrets again"
	d.file = dismissalsFile{}
	err := json.Unmarshal([]byte(text), &d.file)
	switch {
	case d.file.Version > dismissalsVersion:
		return fmt.Errorf("it has version %d, which needs a newer agy-audit", d.file.Version)
	case err != nil:
		return errors.New("it is not the JSON that dismiss writes" + remedy)
	case d.file.Version != dismissalsVersion || d.file.Salt == "":
		return errors.New("its version or its salt is missing" + remedy)
	}
	for i, entry := range d.file.Secrets {
		if sum, err := hex.DecodeString(entry.Hash); err != nil || len(sum) != sha256.Size {
			return fmt.Errorf("the hash of entry %d is damaged%s", i+1, remedy)
		}
		d.hashes[entry.Hash] = true
	}
	return nil
}

// Holds says whether a value was dismissed.
func (d *Dismissals) Holds(value string) bool { return len(d.hashes) > 0 && d.hashes[d.hash(value)] }

func (d *Dismissals) hash(value string) string {
	mac := hmac.New(sha256.New, []byte(d.file.Salt))
	mac.Write([]byte(value))
	return hex.EncodeToString(mac.Sum(nil))
}

// Add dismisses a secret, unless that was done before.
func (d *Dismissals) Add(m Match, date, reason string) {
	if d.file.Salt == "" {
		d.file.Salt = rand.Text()
	}
	if hash := d.hash(m.Value); !d.hashes[hash] {
		d.hashes[hash] = true
		d.file.Secrets = append(d.file.Secrets, dismissal{Hash: hash, Kind: m.Kind().Name, Date: date, Reason: reason})
	}
}

// UpdateDismissals reads the file, lets change add to it, and replaces it in one step, for its
// owner's eyes only. Runs at once take turns, so that none writes over another's entries.
func UpdateDismissals(ctx context.Context, path string, change func(*Dismissals)) error {
	const retry, patience = 10 * time.Millisecond, time.Minute
	unwritten := func(err error) error { return fmt.Errorf("cannot write %s: %w", path, textfile.Cause(err)) }
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return unwritten(err)
	}
	// The lock has a file of its own, since each write replaces the other. Removing it would let two runs in.
	lock := flock.New(path + ".lock")
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("another run of dismiss keeps it locked"))
	defer cancel()
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return unwritten(cmp.Or(context.Cause(ctx), err))
	}
	defer lock.Close()

	d, err := ReadDismissals(path)
	if err != nil {
		return err
	}
	change(d)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // people keep their dotfiles behind links
	}
	content, err := json.MarshalIndent(d.file, "", "  ")
	if err == nil {
		err = atomicwriter.WriteFile(path, append(content, '\n'), 0o600)
	}
	if err != nil {
		return unwritten(err)
	}
	return nil
}
