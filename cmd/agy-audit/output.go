package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"
	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/internal/nearest"
	"agy-audit/report"
)

// The modes of the files that the program writes.
const (
	privateFile fs.FileMode = 0o600
	sharedFile  fs.FileMode = 0o644
)

// output is one format and where it goes. Stdout has no path.
type output struct{ format, path string }

// document is a result that can be written in several formats.
type document interface {
	Write(w io.Writer, format string, t report.Terminal) error
}

// chooseOutputs checks --format and --output before any long work is done.
func chooseOutputs(cmd *cobra.Command, format string) ([]output, error) {
	flag := cmd.Flag("format")
	if flag == nil || flag.Annotations[formatsKey] == nil {
		return nil, nil
	}
	formats := flag.Annotations[formatsKey]
	outputs := []output{{format: cmp.Or(format, formats[0])}}
	if err := nearest.Check("format", outputs[0].format, formats); err != nil {
		if !flag.Changed {
			return nil, fmt.Errorf("AGY_AUDIT_FORMAT: %w", err)
		}
		return nil, fmt.Errorf("--format: %w", err)
	}
	requests, err := cmd.Flags().GetStringArray("output")
	if err != nil {
		return nil, err
	}
	for _, request := range requests {
		format, path, _ := strings.Cut(request, "=")
		if path == "" {
			return nil, fmt.Errorf("--output %s: give a format and a file, as in --output json=audit.json", request)
		}
		if err := nearest.Check("format", format, formats); err != nil {
			return nil, fmt.Errorf("--output %s: %w", request, err)
		}
		if err := checkWritable(path); err != nil {
			return nil, fmt.Errorf("--output %s: %w", request, err)
		}
		if slices.ContainsFunc(outputs[1:], func(o output) bool { return filepath.Clean(o.path) == filepath.Clean(path) }) {
			return nil, fmt.Errorf("--output %s: another --output goes to that file", request)
		}
		outputs = append(outputs, output{format, path})
	}
	return outputs, nil
}

// checkWritable finds, before a scan, what would stop writeFile after it.
func checkWritable(path string) error {
	if path == "-" || path == "/dev/stdout" {
		return errors.New("to print a format, pass --format")
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s", filepath.Dir(path))
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("only a regular file can be replaced, and not a link, folder or device")
	}
	return nil
}

// write sends a document to each --output, with the given mode, and then to stdout.
func (j *job) write(doc document, mode fs.FileMode) error {
	for _, o := range j.outputs[1:] {
		var content bytes.Buffer
		if err := doc.Write(&content, o.format, report.Terminal{}); err != nil {
			return err
		}
		if err := writeFile(o.path, content.Bytes(), mode); err != nil {
			return err
		}
	}
	stdout := bufio.NewWriter(j.app.stdout)
	if err := doc.Write(stdout, j.outputs[0].format, j.terminal()); err != nil {
		return err
	}
	return stdout.Flush()
}

// terminal describes stdout, and where in the repository its reader stands.
func (j *job) terminal() report.Terminal {
	t := j.app.terminal()
	cwd, _ := os.Getwd()
	if dir, ok := config.Below(j.Root, config.ResolveLinks(cwd)); ok && dir != "." {
		t.Dir = dir
	}
	return t
}

// writeFile replaces a file in one step, so that no reader sees half of it.
// It refuses a link, by which a repository could redirect the write.
func writeFile(path string, content []byte, mode fs.FileMode) error {
	if err := atomicwriter.WriteFile(path, content, mode); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
