package scanner

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"agy-audit/scanner/facts"
	ht "agy-audit/scanner/internal/history/historytest"
)

func TestASecretInManyFilesListsTheFirstAndCountsTheRest(t *testing.T) {
	for _, test := range []struct{ files, listed, more int }{{50, 150, 0}, {51, 22, 2}, {230, 22, 2}} {
		home := newHistoryHome(t)
		write := func(name, workspace string, minute int) {
			at := ht.Start.Add(time.Duration(minute) * time.Minute).Format(time.RFC3339)
			line := fmt.Sprintf(`{"type":"user","cwd":%q,"timestamp":%q,"message":{"content":%q}}`, workspace, at, numberedKey(1))
			home.Write(".claude/projects/p/"+name+".jsonl", line, line, line)
		}
		// The earliest is read last. The one in the repository, and the other agent's, are the latest.
		for i := range test.files - 2 {
			write(fmt.Sprintf("%03d", i), "/elsewhere", -i)
		}
		write("here", home.project, 1)
		steps := []ht.Step{ht.Typed(numberedKey(1)), ht.Typed(numberedKey(1)), ht.Typed(numberedKey(1))}
		home.Database(ht.Chat{ID: "other-agent", At: ht.Start.Add(time.Hour), Steps: steps})

		places := home.scan(t, func(*Options) {}).Secrets
		files, copies := map[string]bool{}, 0
		for _, place := range places {
			files[place.Path], copies = true, copies+1+place.More+place.UnlistedPlaces
		}
		first, last := places[0], places[len(places)-1]
		if len(places) != test.listed || first.More != test.more || len(files)+last.UnlistedFiles != test.files || copies != 3*test.files {
			t.Errorf("%d files: %d places in %d files, %d copies, the last %+v", test.files, len(places), len(files), copies, last)
		}
		here := slices.ContainsFunc(places, func(place facts.Secret) bool { return place.Chat.Here })
		if first.Chat.ID != fmt.Sprintf("%03d", test.files-3) || !here || last.Chat.ID != "other-agent" {
			t.Errorf("%d files: from %s to %s, here %v", test.files, first.Chat.ID, last.Chat.ID, here)
		}
	}
}
