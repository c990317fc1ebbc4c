package hook

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agy-audit/scanner"
)

// queue holds a conversation's warnings until its agent takes feedback. Each has a file of its own, as
// hooks may run side by side. A warning that cannot be kept is lost, which does no harm.
type queue struct{ dir, prefix string }

// shelfLife is how long a warning waits. The user may have refused the write, or closed the conversation.
const shelfLife = time.Hour

func queueOf(c call, options scanner.Options) queue {
	sum := sha256.Sum256([]byte(c.conversation))
	return queue{dir: filepath.Join(options.Home, ".local", "state", "agy-audit", "feedback"), prefix: fmt.Sprintf("%x-", sum[:8])}
}

func (q queue) add(warnings string) {
	if os.MkdirAll(q.dir, 0o700) == nil {
		_ = os.WriteFile(filepath.Join(q.dir, q.prefix+rand.Text()), []byte(warnings), 0o600)
	}
}

// take also clears away what any conversation has left too long.
func (q queue) take() string {
	var taken []string
	entries, _ := os.ReadDir(q.dir)
	for _, entry := range entries {
		path := filepath.Join(q.dir, entry.Name())
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > shelfLife {
			_ = os.Remove(path)
		} else if strings.HasPrefix(entry.Name(), q.prefix) {
			if warnings, _ := readFile(path); len(warnings) > 0 && os.Remove(path) == nil {
				taken = append(taken, string(warnings))
			}
		}
	}
	return strings.Join(taken, "\n")
}
