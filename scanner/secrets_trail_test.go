package scanner

import (
	"fmt"
	"testing"

	"agy-audit/scanner/facts"
)

func TestPastTheLimitTheWorstSecretsStayAndTheRestAreGaps(t *testing.T) {
	elsewhere := &facts.SecretChat{}
	var s scan
	kept := s.keepWorst([][]facts.Secret{
		{{Path: "dismissed", Dismissed: true}},
		{{Path: "guess", Generic: true}},
		{{Path: "elsewhere", Chat: elsewhere}},
		{{Path: "in a rule too", Chat: elsewhere}, {Path: "rule"}},
	}, 2)
	if len(kept) != 2 || kept[0][0].Path != "in a rule too" || kept[1][0].Path != "elsewhere" {
		t.Errorf("kept %+v", kept)
	}
	if gaps := s.inventory.Gaps; len(gaps) != 1 || gaps[0].Path != "guess" {
		t.Errorf("the gaps are %+v", gaps)
	}
}

func TestASecretInManyFilesHasOnePlaceInEach(t *testing.T) {
	home := newHistoryHome(t)
	line := `{"type":"user","message":{"content":"` + numberedKey(1) + `"}}`
	for i := range 60 {
		home.Write(fmt.Sprintf(".claude/projects/p/%d.jsonl", i), line, line, line)
	}
	places := home.scan(t, func(*Options) {}).Secrets
	if len(places) != 60 || places[59].Line != 1 || places[59].More != 2 {
		t.Errorf("%d places, the last %+v", len(places), places[len(places)-1])
	}
}
