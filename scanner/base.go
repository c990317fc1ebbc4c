package scanner

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
)

// MergeBase returns the commit at which the repository that holds options.Path parted from a revision,
// and that commit's files. They are read from git's objects when they are asked for.
func (s *Session) MergeBase(ctx context.Context, options Options, revision string) (commit string, files fs.FS, err error) {
	plan, err := s.plan(ctx, options)
	if err != nil {
		return "", nil, err
	}
	if !plan.InGit {
		return "", nil, errors.New("the folder is not in a git repository")
	}
	defer s.repositories.Use()()
	repository := s.repositories.Open(plan.Root)
	if commit, err = repository.MergeBase(revision); err != nil {
		return "", nil, err
	}
	entries, err := repository.Tree(commit)
	reopen := func() *git.Repository { return s.repositories.Open(plan.Root) } // A later scan may close it.
	return commit, memory.Source{}.WithCommit(plan.Root, commitFiles(reopen, entries), plan.Now).FS(plan.Root), err
}

func commitFiles(repository func() *git.Repository, entries []git.Entry) []memory.CommitFile {
	files := make([]memory.CommitFile, len(entries))
	for i, entry := range entries {
		files[i] = memory.CommitFile{
			Path: entry.Path, Mode: entry.Mode,
			Size: func() (int, error) { return repository().Size(entry.ID) },
			Read: func() ([]byte, error) { return repository().Blob(entry.ID, memory.MaxBytes) },
		}
	}
	return files
}

// filesOfCommit returns a commit's files. For a comparison they are as they would lie in this work tree, so that it shows the change alone.
// They get the line ends that the checkout gave its own, and what git ignores is to be kept from the disk.
func filesOfCommit(repository *git.Repository, root string, entries []git.Entry, likeCheckout bool) (files []memory.CommitFile, keep []string) {
	if files = commitFiles(func() *git.Repository { return repository }, entries); !likeCheckout {
		return files, nil
	}
	onDisk := workTreeReader(root)
	committed := make(map[string]bool, len(entries))
	for i, file := range files {
		if committed[file.Path] = true; !file.Mode.IsRegular() {
			continue
		}
		read := sync.OnceValues(func() ([]byte, error) { return readLikeCheckout(repository, entries[i], onDisk(file.Path)) })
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

// workTreeReader returns a function that reads a file of the work tree. It gives nil for one that is gone, or behind a link.
func workTreeReader(root string) func(name string) []byte {
	var (
		disk     memory.Source
		resolved sync.Map
	)
	return func(name string) (content []byte) {
		path := filepath.Join(root, name)
		dir, known := resolved.Load(filepath.Dir(path))
		if !known {
			dir, _ = resolved.LoadOrStore(filepath.Dir(path), disk.Resolved(filepath.Dir(path)))
		}
		if info, err := disk.Lstat(path); err == nil && dir == filepath.Dir(path) && info.Mode().IsRegular() && info.Size() <= memory.MaxBytes {
			content, _ = os.ReadFile(path)
		}
		return content
	}
}

func readLikeCheckout(repository *git.Repository, entry git.Entry, onDisk []byte) ([]byte, error) {
	lf, crlf := []byte("\n"), []byte("\r\n")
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
