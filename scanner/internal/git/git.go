// Package git calls the git program in a way that is safe in a stranger's
// repository: nothing is run, fetched or written.
package git

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// guards switch off every setting by which a repository can name a program or a remote.
// Commands that diff must also pass --no-textconv and --no-ext-diff, and none may
// read the work tree's content, since that runs clean filters.
var guards = []string{
	"--no-optional-locks", "--no-pager",
	"-c", "core.fsmonitor=false",
	"-c", "core.hooksPath=" + os.DevNull,
	"-c", "core.quotePath=false",
	"-c", "protocol.allow=never",
	"-c", "log.showSignature=false",
	"-c", "gc.auto=0",
	"-c", "maintenance.auto=false",
}

// Command prepares a guarded git command in dir.
func Command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(guards, args)...) //nolint:gosec // The callers fix the subcommand.
	cmd.Dir = dir
	// A hook's GIT_DIR or GIT_INDEX_FILE would point at another repository. The user's
	// config is left out so that the same tree gives the same answers everywhere.
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=none",
		"GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C",
		// The guards make the owner check needless, and it would fail in most CI containers.
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.directory", "GIT_CONFIG_VALUE_0=*")
	// Down a pipe, git log would otherwise flush after each commit.
	if args[0] == "log" {
		cmd.Env = append(cmd.Env, "GIT_FLUSH=0")
	}
	return cmd
}

// Output runs a guarded git command in dir. stdin may be nil.
func Output(ctx context.Context, dir string, stdin io.Reader, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := Command(ctx, dir, args...)
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.Output()
	if err != nil {
		reason, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return out, fmt.Errorf("git %s: %w: %s", args[0], err, reason)
	}
	return out, nil
}
