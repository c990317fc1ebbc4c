package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
)

// openScanTarget opens what a scan was asked to judge: a folder, some files, or a draft on stdin.
func (a *app) openScanTarget(cmd *cobra.Command, args []string) (*audit.Target, error) {
	request := config.Request{Flags: givenFlags(cmd)}
	switch path := request.Flags["stdin-path"]; {
	case path == nil && slices.Contains(args, "-"):
		return nil, errors.New("to judge standard input, pass --stdin-path with the path that it would be saved at")
	case path == nil && len(args) > 1:
		return a.engine.OpenFiles(args, request)
	case path == nil && audit.IsSkillToVet(cmd.Context(), pathArgument(args)):
		return a.engine.OpenSkill(args[0], request)
	case path == nil:
		return a.engine.Open(pathArgument(args), request)
	case len(args) > 0 && !slices.Equal(args, []string{"-"}):
		return nil, usageError(cmd, errors.New("--stdin-path takes the place of PATH, so give only one of them"))
	default:
		draft, err := readDraft(cmd.InOrStdin())
		if err != nil {
			return nil, fmt.Errorf("--stdin-path: %w", err)
		}
		return a.engine.OpenDraft(cmp.Or(path[0], "."), draft, request)
	}
}

// readDraft stops past any size that a scan reads. The scan then reports the draft as too large, as it would a file.
func readDraft(stdin io.Reader) ([]byte, error) {
	const most = 64 << 20
	if file, ok := stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return nil, errors.New("standard input is a terminal: pipe the file's text in")
	}
	return io.ReadAll(io.LimitReader(stdin, most))
}
