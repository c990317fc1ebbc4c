package leaks

import (
	"testing"

	"agy-audit/scanner/facts"
)

func TestPastTheLimitTheWorstSecretsStayAndTheRestAreGaps(t *testing.T) {
	elsewhere := &facts.SecretChat{}
	var s stage
	kept := s.keepWorst([][]facts.Secret{
		{{Path: "dismissed", Dismissed: true}},
		{{Path: "guess", Generic: true}},
		{{Path: "elsewhere", Chat: elsewhere}},
		{{Path: "in a rule too", Chat: elsewhere}, {Path: "rule"}},
	}, 2)
	if len(kept) != 2 || kept[0][0].Path != "in a rule too" || kept[1][0].Path != "elsewhere" {
		t.Errorf("kept %+v", kept)
	}
	if gaps := s.Gaps; len(gaps) != 1 || gaps[0].Path != "guess" {
		t.Errorf("the gaps are %+v", gaps)
	}
}
