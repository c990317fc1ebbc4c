package conversations

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/instructions"
	"agy-audit/scanner/internal/history/usage"
)

// mostWorkers keeps the buffers of all workers within the scan's memory on a very large machine.
const mostWorkers = 32

// inParallel starts a worker on each core. A worker takes conversations from the queue until none is left.
func inParallel(conversations []*history.Conversation, work func(queue <-chan *history.Conversation)) {
	// The largest go first, so that no core is left with one at the end.
	largestFirst := func(a, b *history.Conversation) int { return cmp.Compare(b.Bytes, a.Bytes) }
	queue := make(chan *history.Conversation, len(conversations))
	for _, c := range slices.SortedStableFunc(slices.Values(conversations), largestFirst) {
		queue <- c
	}
	close(queue)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostWorkers, len(conversations)) {
		workers.Go(func() { work(queue) })
	}
	workers.Wait()
}

// survey learns about conversations without scanning their text.
func survey(ctx context.Context, conversations []*history.Conversation, depth history.Depth) {
	inParallel(conversations, func(queue <-chan *history.Conversation) {
		reader := history.NewReader(ctx, history.Handlers{})
		for c := range queue {
			reader.Read(c, depth)
		}
	})
}

// readBodies scans all the text for secrets. For the cleanup report it also returns what was typed and done.
func (s *stage) readBodies(ctx context.Context, owners []*history.Conversation) ([]*instructions.Prompt, usage.Log) {
	var (
		mutex     sync.Mutex
		prompts   []*instructions.Prompt
		done      usage.Log
		freePages int
	)
	progress := s.newProgress(owners)
	inParallel(owners, func(queue <-chan *history.Conversation) {
		search := s.newSearch(&mutex)
		handlers := history.Handlers{Text: search.inPiece, Progress: progress}
		typed := instructions.NewCollector(len(owners))
		var acts usage.Collector
		if s.Cleanup {
			handlers.Prompt = func(text string, file *history.File, origin history.Origin) {
				if s.wants(file, origin) {
					typed.Add(text, file, origin)
					acts.Prompt(text, file, origin)
				}
			}
			handlers.Act = func(act history.Act, file *history.File, origin history.Origin) {
				if s.wants(file, origin) {
					acts.Act(act, file, origin)
				}
			}
		}
		reader := history.NewReader(ctx, handlers)
		for c := range queue {
			reader.Read(c, history.Everything)
			search.endFile()
			acts.End()
		}
		mutex.Lock()
		defer mutex.Unlock()
		s.addGaps(slices.Concat(reader.Gaps, search.gaps))
		totals := s.HistoryTotals
		totals.Files, totals.Bytes, totals.BinaryFiles = totals.Files+reader.Files, totals.Bytes+reader.Bytes, totals.BinaryFiles+reader.Media
		freePages += reader.FreePages
		prompts = append(prompts, typed.Prompts...)
		done.Add(acts.Log)
	})
	s.addGaps(s.catalog.Gaps)
	if freePages > 0 {
		s.LackEvidence("free-pages", fmt.Sprintf("Deleted rows may linger in the unused pages of %d of the databases. Those pages were not read.", freePages))
	}
	return prompts, done
}

func (s *stage) addGaps(gaps []history.Gap) {
	for _, gap := range gaps {
		s.AddGap(s.Plan.InHome(gap.Path), gap.Reason, gap.Detail)
	}
}

// newProgress returns a function that any worker may tell of the bytes that it has read.
func (s *stage) newProgress(owners []*history.Conversation) func(int64) {
	if s.Progress == nil {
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
		s.Progress(done, total)
	}
}
