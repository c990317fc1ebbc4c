package staleness

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"agy-audit/scanner/internal/git"
)

// process is a git command that stays open, so that many questions cost one call.
type process struct {
	cmd  *exec.Cmd
	stop context.CancelFunc
	in   io.Writer
	out  *bufio.Reader
}

// start never fails: a command that could not start ends at once, with an error.
func start(ctx context.Context, dir string, args ...string) *process {
	ctx, stop := context.WithCancel(ctx)
	p := &process{cmd: git.Command(ctx, dir, args...), stop: stop, in: io.Discard, out: bufio.NewReader(strings.NewReader(""))}
	in, inErr := p.cmd.StdinPipe()
	out, outErr := p.cmd.StdoutPipe()
	if inErr == nil && outErr == nil && p.cmd.Start() == nil {
		p.in, p.out = in, bufio.NewReaderSize(out, 64<<10)
	}
	return p
}

// ask sends a line. If the command has ended, reading its answer will tell.
func (p *process) ask(line string) { _, _ = io.WriteString(p.in, line+"\n") }

// field reads up to the next NUL.
func (p *process) field() (string, bool) {
	text, err := p.out.ReadString(0)
	return strings.TrimSuffix(text, "\x00"), err == nil
}

func (p *process) close() {
	if p != nil {
		p.stop()
		_ = p.cmd.Wait() // It was stopped, so it has nothing to report.
	}
}

// change is one file's line in git's raw diff format.
type change struct {
	// status is A, D, M, T or R. A rename has a from and a similarity in percent.
	status     byte
	similarity int
	path, from string
	// before and after are object IDs, all zeros for a side that is not there.
	before, after string
}

// change reads the rest of the record that starts with header, ":mode mode id id status".
func (p *process) change(header string) (change, bool) {
	fields := strings.Fields(header)
	if len(fields) != 5 {
		return change{}, false
	}
	c := change{status: fields[4][0], before: fields[2], after: fields[3]}
	if c.status == 'R' {
		c.similarity, _ = strconv.Atoi(fields[4][1:])
		c.from, _ = p.field()
	}
	var ok bool
	c.path, ok = p.field()
	return c, ok
}

// changes reads records until the output ends or a line of another kind comes.
func (p *process) changes() (found []change) {
	for {
		if next, err := p.out.Peek(1); err != nil || next[0] != ':' {
			_, _ = p.out.ReadString('\n')
			return found
		}
		header, _ := p.field()
		if c, ok := p.change(header); ok {
			found = append(found, c)
		}
	}
}
