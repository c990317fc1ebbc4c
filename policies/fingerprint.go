package policies

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// fingerprint holds no line number, so it survives edits elsewhere in the file.
// Baselines store it: the recipe must never change.
func fingerprint(identity string, ordinal int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", identity, ordinal))
	return hex.EncodeToString(sum[:8])
}
