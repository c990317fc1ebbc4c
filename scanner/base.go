package scanner

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
)

// MergeBase returns the commit at which the repository that holds options.Path parted from a revision,
// and that commit's files. They are read from git's objects, for as long as the session's scans keep to this repository.
func (s *Session) MergeBase(ctx context.Context, options Options, revision string) (commit string, files fs.FS, err error) {
	plan, err := s.plan(ctx, options)
	if err != nil {
		return "", nil, err
	}
	if !plan.InGit {
		return "", nil, errors.New("the folder is not in a git repository")
	}
	repository := s.repositories.Open(plan.Root)
	if commit, err = repository.MergeBase(revision); err != nil {
		return "", nil, err
	}
	entries, err := repository.Tree(commit)
	return commit, memory.Source{}.WithCommit(plan.Root, commitFiles(repository, entries), plan.Now).FS(plan.Root), err
}

func commitFiles(repository *git.Repository, entries []git.Entry) []memory.CommitFile {
	files := make([]memory.CommitFile, len(entries))
	for i, entry := range entries {
		files[i] = memory.CommitFile{
			Path: entry.Path, Mode: entry.Mode,
			Size: func() (int, error) { return repository.Size(entry.ID) },
			Read: func() ([]byte, error) { return repository.Blob(entry.ID, memory.MaxBytes) },
		}
	}
	return files
}

// likeCheckout returns a commit's files as they would lie in this work tree, so that a comparison shows the change alone.
// They get the line ends that the checkout gave its own, and what git ignores is to be kept from the disk.
func likeCheckout(repository *git.Repository, root string, entries []git.Entry) (files []memory.CommitFile, keep []string) {
	files = commitFiles(repository, entries)
	committed := make(map[string]bool, len(entries))
	for i, file := range files {
		if committed[file.Path] = true; !file.Mode.IsRegular() {
			continue
		}
		read := sync.OnceValues(func() ([]byte, error) { return readLikeCheckout(repository, root, entries[i]) })
		files[i].Read, files[i].Size = read, func() (int, error) {
			if content, err := read(); err == nil {
				return len(content), nil
			}
			return file.Size()
		}
	}
	for _, name := range slices.DeleteFunc(repository.IgnoredOnDisk(), func(name string) bool { return committed[name] }) {
		keep = append(keep, filepath.Join(root, name))
	}
	return files, keep
}

func readLikeCheckout(repository *git.Repository, root string, entry git.Entry) ([]byte, error) {
	lf, crlf := []byte("\n"), []byte("\r\n")
	var disk memory.Source
	var onDisk []byte
	if path := filepath.Join(root, entry.Path); disk.Resolved(path) == path {
		onDisk, _ = disk.ReadFile(path)
	}
	if git.IsBlobOf(entry.ID, string(onDisk)) { // most files are unchanged, and asking git for each is slow
		return onDisk, nil
	}
	content, err := repository.Blob(entry.ID, memory.MaxBytes)
	if err != nil || !bytes.Contains(onDisk, crlf) || bytes.Contains(content, crlf) {
		return content, err
	}
	head, _ := repository.Head()
	if id, _ := repository.Lookup(head, entry.Path); id != "" {
		if latest, _ := repository.Blob(id, memory.MaxBytes); bytes.Contains(latest, crlf) {
			return content, nil // a commit changed the line ends, and not the checkout
		}
	}
	return bytes.ReplaceAll(content, lf, crlf), nil
}
