package scanner

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/instructions"
	"agy-audit/scanner/internal/secrets"
)

// mostWorkers keeps the buffers of all workers within the scan's memory on a very large machine.
const mostWorkers = 32

// shareOut starts a worker on each core. A worker takes conversations until none is left.
func shareOut(conversations []*history.Conversation, work func(next func() *history.Conversation)) {
	// The largest go first, so that no core is left with one at the end.
	queue := slices.SortedStableFunc(slices.Values(conversations), func(a, b *history.Conversation) int {
		return cmp.Compare(b.Bytes, a.Bytes)
	})
	var taken atomic.Int64
	next := func() *history.Conversation {
		if i := taken.Add(1) - 1; i < int64(len(queue)) {
			return queue[i]
		}
		return nil
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostWorkers, len(queue)) {
		workers.Go(func() { work(next) })
	}
	workers.Wait()
}

// survey learns about conversations without scanning their text.
func survey(ctx context.Context, conversations []*history.Conversation, depth history.Depth) {
	shareOut(conversations, func(next func() *history.Conversation) {
		reader := history.NewReader(ctx, history.Handlers{})
		for c := next(); c != nil; c = next() {
			reader.Read(c, depth)
		}
	})
}

// readBodies scans all the text for secrets. For the cleanup report it also returns what was typed.
func (s *scan) readBodies(ctx context.Context, owners []*history.Conversation) []instructions.Sentence {
	var (
		mutex     sync.Mutex
		sentences []instructions.Sentence
		freePages int
	)
	progress := s.historyProgress(owners)
	shareOut(owners, func(next func() *history.Conversation) {
		w := &historyWorker{scan: s, finder: s.newSecretFinder()}
		handlers := history.Handlers{Text: w.search, Progress: progress}
		if s.options.Cleanup {
			w.typed, handlers.Prompt = instructions.NewCollector(len(owners), s.redact), w.notePrompt
		}
		reader := history.NewReader(ctx, handlers)
		for c := next(); c != nil; c = next() {
			reader.Read(c, history.Everything)
		}
		mutex.Lock()
		defer mutex.Unlock()
		s.addHistoryGaps(slices.Concat(reader.Gaps, w.gaps))
		totals := s.inventory.HistoryTotals
		totals.Files, totals.Bytes, totals.BinaryFiles = totals.Files+reader.Files, totals.Bytes+reader.Bytes, totals.BinaryFiles+reader.Media
		freePages += reader.FreePages
		if w.typed != nil {
			sentences = append(sentences, w.typed.Sentences...)
		}
	})
	s.addHistoryGaps(s.history.catalog.Gaps)
	if freePages > 0 {
		s.lackEvidence("free-pages", fmt.Sprintf("Deleted rows may linger in the unused pages of %d of the databases. Those pages were not read.", freePages))
	}
	return sentences
}

func (s *scan) addHistoryGaps(gaps []history.Gap) {
	for _, gap := range gaps {
		s.addGap(s.places.InHome(gap.Path), gap.Reason, gap.Detail)
	}
}

// historyProgress returns a function that any worker may tell of the bytes that it has read.
func (s *scan) historyProgress(owners []*history.Conversation) func(int64) {
	if s.options.Progress == nil {
		return nil
	}
	var (
		mutex       sync.Mutex
		done, total int64
	)
	for _, c := range owners {
		for _, file := range c.Files {
			if !file.Skip {
				total += file.Size
			}
		}
	}
	return func(bytes int64) {
		mutex.Lock()
		defer mutex.Unlock()
		done += bytes
		s.options.Progress(done, total)
	}
}

// historyWorker is the state of one goroutine that reads conversations.
type historyWorker struct {
	scan   *scan
	finder *secrets.Finder
	typed  *instructions.Collector
	gaps   []history.Gap
}

func (w *historyWorker) search(piece *history.Piece) {
	matches, capped := w.finder.Find(piece.Text)
	if capped {
		w.gaps = append(w.gaps, history.Gap{Path: piece.File.Path, Reason: cappedReason, Detail: cappedDetail})
	}
	matches = slices.DeleteFunc(matches, func(m secrets.Match) bool { return !piece.Owns(m.Start, m.End) })
	// The matches of one line are recorded together, and a record has one line unless it is a text file.
	for len(matches) > 0 {
		place, n := piece.Place(matches[0].Start, matches[0].End), 1
		for n < len(matches) && piece.Place(matches[n].Start, matches[n].End).Line == place.Line {
			n++
		}
		if w.scan.wants(piece.File, place) {
			owner := piece.File.Conversation
			w.scan.recordSecrets(piece.Text, matches[:n], sighting{
				Path: w.scan.places.InHome(piece.File.Path), Line: place.Line, Step: place.Step, Author: string(place.Author), At: place.At,
				Agent: owner.Agent.ID, ConversationID: cmp.Or(owner.ID, place.ConversationID),
			})
		}
		matches = matches[n:]
	}
}

func (w *historyWorker) notePrompt(text string, file *history.File, place history.Place) {
	if w.scan.wants(file, place) {
		w.typed.Add(text, file, place)
	}
}
