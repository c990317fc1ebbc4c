package estimate

import "testing"

func TestOnlyWhatFitsLooksAsIfItFits(t *testing.T) {
	const limit, perToken = 60_000, 3
	for bytes := limit - 1000; bytes < limit+1000; bytes++ {
		tokens := Tokens(bytes, perToken)
		if fits := bytes <= limit; fits != (tokens <= limit/perToken) || fits != (Percent(bytes, limit) <= 100) {
			t.Fatalf("%d bytes show as %d tokens and %d%%", bytes, tokens, Percent(bytes, limit))
		}
	}
}

func TestNoLimitIsNoShare(t *testing.T) {
	if got := Percent(5, 0); got != 0 {
		t.Errorf("got %d%%", got)
	}
}
