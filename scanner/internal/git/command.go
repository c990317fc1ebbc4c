package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

// guards switch off every setting by which a repository can name a program or a remote, or
// swap one object for another. Commands that diff must also pass diffOptions, and none may
// read the work tree's content, since that runs clean filters.
var guards = []string{
	"--no-optional-locks", "--no-pager",
	"-c", "core.fsmonitor=false",
	"-c", "core.hooksPath=/dev/null",
	"-c", "core.excludesFile=",
	"-c", "core.useReplaceRefs=false",
	"-c", "protocol.allow=never",
	"-c", "gc.auto=0",
	"-c", "maintenance.auto=false",
}

func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	var tuning []string
	if args[0] == "cat-file" { // It would keep 96 MB of old files, and fresh memory costs it more than they save.
		tuning = []string{"-c", "core.deltaBaseCacheLimit=8m"}
	}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(guards, tuning, args)...) //nolint:gosec // The callers fix the subcommand.
	cmd.Dir = dir
	// A hook's GIT_DIR or GIT_INDEX_FILE would point at another repository. The user's
	// config is left out so that the same tree gives the same answers everywhere.
	// Git for Windows knows "/dev/null", and some of its versions refuse NUL.
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }),
		"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=none",
		"GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "GIT_GRAFT_FILE=", "LC_ALL=C",
		// The guards make the owner check needless, and it would fail in most CI containers.
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.directory", "GIT_CONFIG_VALUE_0=*")
	if args[0] == "diff-tree" { // It would load an index that it does not need, and die of a damaged one.
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE=")
	}
	if args[0] == "diff-tree" || args[0] == "rev-list" { // They would write each commit by itself. diff-tree still flushes at a line that it echoes.
		cmd.Env = append(cmd.Env, "GIT_FLUSH=0")
	}
	return cmd
}

// run runs a guarded git command to its end.
func (r *Repository) run(stdin string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := command(r.ctx, r.root, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	return string(out), explain(args[0], err, &stderr)
}

// explain adds git's own reason to the error of a command.
func explain(subcommand string, err error, stderr *bytes.Buffer) error {
	if err == nil {
		return nil
	}
	reason, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
	return fmt.Errorf("git %s: %w: %s", subcommand, err, reason)
}

// process is a git command that stays open, so that many questions cost one call.
type process struct {
	in  io.WriteCloser
	out *bufio.Reader
	// wait is called once the output has been read, and stop when the rest of it is not wanted.
	wait func() error
	stop func()
}

func start(ctx context.Context, dir string, args ...string) (*process, error) {
	var stderr bytes.Buffer
	cmd := command(ctx, dir, args...)
	cmd.Stderr = &stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return nil, err
	}
	widen(out)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &process{
		in: in, out: bufio.NewReaderSize(out, 64<<10),
		wait: func() error { return explain(args[0], cmd.Wait(), &stderr) },
		stop: func() { _, _, _ = in.Close(), out.Close(), cmd.Wait() }, // Without its pipes, git ends.
	}, nil
}

// server answers one question at a time. It starts with the first, and again after git has died.
type server struct {
	args    []string
	mutex   sync.Mutex
	running *process
}

// smallestPipe is how many bytes a pipe holds on any system.
const smallestPipe = 4096

// ask sends lines, and has read take the answer.
func (s *server) ask(ctx context.Context, dir, lines string, read func(*bufio.Reader) error) (err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.running == nil {
		if s.running, err = start(ctx, dir, s.args...); err != nil {
			return err
		}
	}
	in := s.running.in
	send := func() { _, _ = io.WriteString(in, lines+"\n") } // If git has died, read finds no answer.
	if len(lines) < smallestPipe {
		send()
	} else {
		go send() // Git may take the last lines only once its answer to the first is read.
	}
	if err = read(s.running.out); err != nil {
		s.running.stop()
		s.running = nil
	}
	return err
}

func (s *server) close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.running != nil {
		s.running.stop()
		s.running = nil
	}
}
