package ci

import (
	"math/rand/v2"
	"testing"
)

func TestUploadLimitCountsPackedBytes(t *testing.T) {
	data := make([]byte, sarifGzippedBytes+1)
	if !fitsUpload(data) {
		t.Error("zeros do not fit")
	}
	if _, err := rand.NewChaCha8([32]byte{}).Read(data); err != nil || fitsUpload(data) {
		t.Errorf("noise fits: %v", err)
	}
}
