package memory

import (
	"maps"
	"sync"
)

// Derived remembers what was worked out from documents' texts, for all the scans of a session.
// It goes by the text itself, so nothing in it can be out of date. The zero value is ready for use.
type Derived struct {
	mutex  sync.Mutex
	scans  int
	byText map[string]*derivations
}

// derivations are the results for one text, by key.
type derivations struct {
	lastScan int
	results  sync.Map
}

// Derive returns compute's result for doc.Text, which is computed once in a session for each key.
// The key is a value of the caller's own type, and holds all else that the result depends on.
// The result is shared: change nothing in it, and copy any slice or map that enters the facts,
// since those are masked in place. Any goroutine may call it.
func Derive[T any](doc *Document, key any, compute func() T) T {
	results := &doc.derivations().results
	result, found := results.Load(key)
	if !found {
		result, _ = results.LoadOrStore(key, sync.OnceValue(compute))
	}
	return result.(func() T)()
}

// derivations looks the text up once, since hashing it for each question would be slow.
func (d *Document) derivations() *derivations {
	own := d.lookedUp.Load()
	if own == nil || own.text != d.Text {
		own = &lookUp{d.Text, d.derived.of(d.Text)}
		d.lookedUp.Store(own)
	}
	return own.found
}

// lookUp keeps the document's own string, since an equal one of another document is compared byte by byte.
type lookUp struct {
	text  string
	found *derivations
}

func (d *Derived) of(text string) *derivations {
	if d == nil { // a document that no store has opened
		return &derivations{}
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.byText == nil {
		d.byText = map[string]*derivations{}
	}
	found := d.byText[text]
	if found == nil {
		found = &derivations{}
		d.byText[text] = found
	}
	found.lastScan = d.scans
	return found
}

// NextScan forgets the texts that no recent scan has met, so that memory does not grow with each workspace.
func (d *Derived) NextScan() {
	const scansKept = 4
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.scans++
	maps.DeleteFunc(d.byText, func(_ string, found *derivations) bool { return d.scans-found.lastScan > scansKept })
}
