package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// refusalError is a scheduler's program that ran and failed.
type refusalError struct{ command, said string }

func (e *refusalError) Error() string { return fmt.Sprintf("%s failed: %s", e.command, e.said) }

// run calls a scheduler's program and returns what it printed.
func run(ctx context.Context, stdin, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...) //nolint:gosec // The programs are constants, and no shell reads the arguments.
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Env = append(os.Environ(), "LC_ALL=C") // readCrontab reads the messages
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		said := cmp.Or(strings.TrimSpace(string(exit.Stderr)), exit.String())
		return "", &refusalError{command: program + " " + strings.Join(args, " "), said: said}
	}
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s is not installed: choose another scheduler with --scheduler", program)
	}
	return string(out), err
}

// succeeded reads the answer of a program that says no by its exit code.
func succeeded(_ string, err error) (bool, error) {
	if _, refused := errors.AsType[*refusalError](err); refused {
		return false, nil
	}
	return err == nil, err
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
