package erase

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"agy-audit/internal/copies"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/secrets"
	"agy-audit/scanner/internal/secrets/sightings"
)

// Why a copy stays.
const (
	inUse     = "its conversation is open: close it, and run this again"
	signed    = "it is in signed reasoning, which a mask would void: clean the conversation"
	addressed = "it is in a blob that is named by its content: clean or delete the conversation"
	encrypted = "it is encrypted, and its conversation holds the secret: clean the conversation"
	linked    = "it is a link to a file elsewhere: edit that file"
	zipped    = "it is in a zip archive: delete that"
)

// Scan is what one scan saw.
type Scan struct {
	Plan      memory.Plan
	Masker    *secrets.Masker
	Catalog   *history.Catalog
	Inventory *facts.Inventory
	// Values gives the secret of each story.
	Values map[string]secrets.Match
}

// Finder is a copies.Finder.
type Finder struct {
	scan    *Scan
	rescan  func(context.Context, copies.Progress) (*Scan, error)
	needles *needles
	// seen holds the stories that the scan saw in a file, and encoded whether one was not there to be read, by its name.
	seen    map[string][]string
	encoded map[string]bool
	// unopened holds the reasons why a file's bytes mean nothing, or are not ours to read, by its name.
	unopened map[string]string
	// thorough holds the paths in which the detector must help.
	thorough sync.Map
}

// NewFinder returns a finder of the secrets that have these stories in a scan.
func NewFinder(scan *Scan, stories []string, rescan func(context.Context, copies.Progress) (*Scan, error)) *Finder {
	var wanted []Secret
	for _, story := range stories {
		m := scan.Values[story]
		// A cut-off key can pass for a whole one. To mask only that much of the whole would hide the rest from every scan.
		for _, whole := range scan.Values {
			if whole.Value == m.Value || !isPlain(m.Value) && strings.HasPrefix(whole.Value, m.Value) {
				wanted = append(wanted, Secret{Story: story, Value: whole.Value, Prefix: whole.Kind().Prefix, IsPrivateKey: whole.Kind().Length == 0})
			}
		}
	}
	// A value that was named itself keeps its own story.
	slices.SortFunc(wanted, func(a, b Secret) int {
		isBorrowed := func(s Secret) bool { return scan.Values[s.Story].Value != s.Value }
		return cmp.Or(cmp.Compare(a.Value, b.Value), sightings.FalseFirst(isBorrowed(a), isBorrowed(b)), cmp.Compare(a.Story, b.Story))
	})
	wanted = slices.CompactFunc(wanted, func(a, b Secret) bool { return a.Value == b.Value })
	f := &Finder{rescan: rescan, needles: newNeedles(wanted, scan.Masker)}
	f.adopt(scan)
	return f
}

func (f *Finder) adopt(scan *Scan) {
	f.scan, f.seen, f.encoded, f.unopened = scan, map[string][]string{}, map[string]bool{}, map[string]string{}
	for _, place := range scan.Inventory.Secrets {
		if secret := f.needles.byValue[scan.Values[place.Story].Value]; secret != nil {
			f.seen[place.Path] = append(f.seen[place.Path], secret.Story)
			f.encoded[place.Path] = f.encoded[place.Path] || place.Encoding != ""
		}
	}
	for _, gap := range scan.Inventory.Gaps {
		if gap.Reason == history.ReasonEncrypted || gap.Reason == history.ReasonUnknownFile {
			f.unopened[gap.Path] = gap.Reason
		}
	}
}

// SearchAgain implements copies.Finder.
func (f *Finder) SearchAgain(ctx context.Context, progress copies.Progress) ([]copies.File, []string, error) {
	scan, err := f.rescan(ctx, progress)
	if err != nil {
		return nil, nil, err
	}
	f.adopt(scan)
	return f.Search(ctx, nil) // it is over far sooner
}

// Search implements copies.Finder.
func (f *Finder) Search(ctx context.Context, progress copies.Progress) (holding []copies.File, unsearched []string, err error) {
	var (
		mutex       sync.Mutex
		done, total int64
	)
	owners := slices.Concat(f.scan.Catalog.Conversations, f.scan.Catalog.Shared)
	for _, c := range owners {
		total += c.Bytes
	}
	for _, gap := range f.scan.Catalog.Gaps {
		unsearched = append(unsearched, f.scan.Plan.InHome(gap.Path))
	}
	_, err = gather.Each(ctx, owners, func(c *history.Conversation) bool {
		files, missed := f.searchConversation(ctx, c)
		mutex.Lock()
		defer mutex.Unlock()
		holding, unsearched = append(holding, files...), append(unsearched, missed...)
		if done += c.Bytes; progress != nil {
			progress(done, total)
		}
		return true
	})
	// The files in which a scan sees a secret come last, so that an interrupted run can still learn its value.
	slices.SortFunc(holding, func(a, b copies.File) int {
		return cmp.Or(sightings.FalseFirst(f.seen[a.Name] != nil, f.seen[b.Name] != nil), cmp.Compare(a.Name, b.Name))
	})
	slices.Sort(unsearched)
	return holding, unsearched, err
}

func (f *Finder) searchConversation(ctx context.Context, c *history.Conversation) (holding []copies.File, unsearched []string) {
	var sealed []copies.File
	for _, source := range c.Files {
		file := copies.File{Path: source.Path, Name: f.scan.Plan.InHome(source.Path), Size: source.Size}
		if reason := f.unopened[file.Name]; reason != "" || f.scan.Plan.Excludes(file.Name, facts.ScopeHistory) {
			if file.Obstacle = encrypted; reason == history.ReasonEncrypted {
				sealed = append(sealed, file)
			}
			unsearched = append(unsearched, file.Name)
			continue
		}
		if f.searchFile(ctx, source, &file) != nil {
			unsearched = append(unsearched, file.Name)
		}
		if file.Stories != nil {
			holding = append(holding, file)
		}
	}
	if holding == nil {
		return nil, unsearched
	}
	for _, file := range sealed {
		file.Stories = holding[0].Stories
		holding = append(holding, file)
	}
	return holding, unsearched
}

func (f *Finder) searchFile(ctx context.Context, source *history.File, file *copies.File) error {
	info, err := os.Lstat(file.Path)
	if err != nil {
		return err
	}
	paths, changeable := f.classify(ctx, source, file), false
	note := func(h hit, _ int64) {
		if changeable = changeable || !h.isSigned; h.isSigned {
			file.Remains = signed
		}
		if !slices.Contains(file.Stories, h.secret.Story) {
			file.Stories = append(file.Stories, h.secret.Story)
		}
	}
	for _, path := range paths {
		err = cmp.Or(err, f.needles.streamFile(ctx, path, false, nil, note))
	}
	if file.Form == copies.Database && file.Stories == nil { // a copy may lie across two pages
		history.EachText(ctx, source, func(text []byte) {
			for _, h := range f.needles.find(text, false) {
				note(h, 0)
			}
		})
	}
	for _, story := range f.seen[file.Name] {
		isMissed := !slices.Contains(file.Stories, story)
		if isMissed {
			note(hit{secret: &Secret{Story: story}}, 0)
		}
		if isMissed || f.encoded[file.Name] {
			f.thorough.Store(file.Path, true)
		}
	}
	switch {
	case source.Conversation.InUse:
		file.Obstacle = inUse
	case info.Mode()&fs.ModeSymlink != 0:
		file.Obstacle = linked
	case !changeable:
		file.Obstacle = file.Remains
	}
	return err
}

// classify learns how a file is overwritten from its first bytes, and returns the files that hold its content.
func (f *Finder) classify(ctx context.Context, source *history.File, file *copies.File) (paths []string) {
	head := make([]byte, len(sqliteMagic))
	if opened, err := os.Open(file.Path); err == nil { // else the search says why not
		size, _ := fill(opened, head)
		head, _ = head[:size], opened.Close()
	}
	switch paths = []string{file.Path}; {
	case isPacked(head):
		file.Form = copies.Packed
	case bytes.HasPrefix(head, []byte(zipMagic)):
		file.Obstacle = zipped
	case string(head) == sqliteMagic || len(head) == 0 && source.Size > 0:
		schema := history.SchemaOf(ctx, source)
		if file.Form, file.Rows = copies.Database, schema.Changeable; schema.Addressed != nil {
			file.Remains = addressed
		}
		for _, suffix := range history.Sidecars {
			if _, err := os.Stat(file.Path + suffix); err == nil && suffix != "-shm" {
				paths = append(paths, file.Path+suffix)
			}
		}
		if source == source.Conversation.Record && schema.Addressed != nil {
			file.Obstacle = addressed
		}
	}
	return paths
}

func (n *needles) streamFile(ctx context.Context, path string, thorough bool, masked io.Writer, found func(hit, int64)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return unpacked(file, masked, func(r io.Reader, w io.Writer) error { return n.stream(ctx, r, thorough, w, found) })
}

func (f *Finder) isThorough(file copies.File) bool {
	_, is := f.thorough.Load(file.Path)
	return is
}

// Patches implements copies.Finder.
func (f *Finder) Patches(ctx context.Context, file copies.File) ([]copies.Patch, error) {
	var pieces, wholes []copies.Patch
	err := f.needles.streamFile(ctx, file.Path, f.isThorough(file), nil, func(h hit, offset int64) {
		switch patch := (copies.Patch{Offset: offset + int64(h.start), Bytes: h.mask}); {
		case h.isSigned:
		case h.isPiece:
			pieces = append(pieces, patch)
		default:
			wholes = append(wholes, patch)
		}
	})
	slices.Reverse(wholes) // a fingerprint names one of the first
	return append(pieces, wholes...), err
}

// Repack implements copies.Finder.
func (f *Finder) Repack(ctx context.Context, file copies.File, w io.Writer) error {
	return f.needles.streamFile(ctx, file.Path, f.isThorough(file), w, func(hit, int64) {})
}

// Mask implements copies.Finder.
func (f *Finder) Mask(file copies.File, value []byte) (changed bool) {
	for _, h := range f.needles.find(value, f.isThorough(file)) {
		if !h.isSigned {
			changed = copy(value[h.start:], h.mask) > 0 || changed
		}
	}
	return changed
}

// Holds implements copies.Finder.
func (f *Finder) Holds(ctx context.Context, content io.Reader) (holds bool, err error) {
	err = unpacked(content, nil, func(r io.Reader, _ io.Writer) error {
		return f.needles.stream(ctx, r, false, nil, func(hit, int64) { holds = true })
	})
	return holds, err
}

// Naming implements copies.Finder.
func (f *Finder) Naming(ctx context.Context, ids []string) (names []string) {
	index := &needles{grams: map[uint64][]anchor{}}
	for _, id := range ids {
		if text := []byte(id); !isPlain(id) {
			index.add(&spelling{Secret: &Secret{Value: id}, text: text, mask: text, shared: len(text)})
		}
	}
	for _, owner := range f.scan.Catalog.Shared {
		source, isNamed := owner.Files[0], false
		name := f.scan.Plan.InHome(source.Path)
		if source.Skip || f.unopened[name] != "" {
			continue
		}
		for _, path := range []string{source.Path, source.Path + "-wal"} {
			_ = index.streamFile(ctx, path, false, nil, func(hit, int64) { isNamed = true }) // the scan has told of what cannot be read
		}
		if isNamed {
			names = append(names, name)
		}
	}
	return names
}
