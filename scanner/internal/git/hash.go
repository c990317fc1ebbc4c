package git

import (
	"crypto/sha1" //nolint:gosec // It is how git names an object.
	"encoding/hex"
	"fmt"
)

// IsBlobOf says whether id is that of a file with this content. It is false in a SHA-256 repository.
func IsBlobOf(id, content string) bool { return BlobID(content) == id }

// BlobID returns the ID of a file with this content in a SHA-1 repository.
func BlobID(content string) string {
	sum := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)) //nolint:gosec // As above.
	return hex.EncodeToString(sum[:])
}
