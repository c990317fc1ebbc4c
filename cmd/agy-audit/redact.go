package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/internal/copies"
	"agy-audit/internal/text"
	"agy-audit/internal/textfile"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// redaction is one run of redact.
type redaction struct {
	*job
	// arguments repeat the run, but for --write.
	fingerprints, arguments        []string
	all, dismissed, write, verbose bool

	// places are those of the chosen secrets, as the scan saw them.
	places []facts.Secret
	finder copies.Finder
	// failures holds why a file could not be overwritten, by its path.
	failures map[string]string
}

func newRedactCommand(a *app) *cobra.Command {
	r, path := &redaction{failures: map[string]string{}}, ""
	cmd := &cobra.Command{
		Use:   "redact [FINGERPRINT... | --dismissed | --all]",
		Short: "Overwrite secrets in every saved conversation",
		Long: `Overwrite secrets with a mask of the same length, in every copy that the agents'
conversations, prompt histories and indexes hold. Rotate them first: this
revokes nothing. No backup is kept, since that would be one more copy.
Nothing is written without --write, which exits 1 if a copy is left.`,
		Example: `  agy-audit redact --all
  agy-audit redact --dismissed --write
  agy-audit redact 3f2a9c0d1b7e4a65 --write`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			r.fingerprints, r.arguments = args, slices.Concat(args, flagsToRepeat(cmd))
			switch {
			case len(args) == 0 && !r.all && !r.dismissed:
				return usageError(cmd, errors.New("say which secrets: a fingerprint from a hint, --dismissed or --all"))
			case slices.ContainsFunc(args, func(arg string) bool { return !triage.IsFingerprint(arg) }):
				return errors.New("a fingerprint is the 16 hex digits in a secret's hint, not the secret itself")
			}
			if r.job, err = a.newJob(cmd, path, config.Request{}); err != nil {
				return err
			}
			return r.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&r.all, "all", false, "take each secret that is an error, and no guess")
	flags.BoolVar(&r.dismissed, "dismissed", false, "take each secret that you have dismissed")
	flags.BoolVar(&r.write, "write", false, "change the files")
	flags.BoolVar(&r.verbose, "verbose", false, "list every file")
	flags.StringVar(&path, "path", ".", "also look in the repository that holds `PATH`")
	addPlaceFlags(cmd)
	return cmd
}

// flagsToRepeat keeps the command that finishes an interrupted run to the same home and agents.
func flagsToRepeat(cmd *cobra.Command) (words []string) {
	given := givenFlags(cmd)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		for _, value := range given[name] {
			if value != "true" {
				words = append(words, "--"+name+"="+value)
			} else if name != "write" {
				words = append(words, "--"+name)
			}
		}
	}
	return words
}

func (r *redaction) run(ctx context.Context) error {
	if err := r.app.settleJournal(ctx, r.Options.Home, r.write); err != nil {
		return err
	}
	result, known, err := r.AuditStores(ctx)
	if err != nil {
		return err
	}
	entries, err := edit.Entries(r.Options.Home)
	if err != nil {
		return err
	}
	stories, err := r.choose(result, entries)
	if err != nil {
		return err
	}
	r.finder = known.Of(stories)
	if len(stories) == 0 {
		r.app.say("No secret to redact.")
		r.showGuesses(result, stories)
		return r.showLeft(r.leftInTrash(ctx, entries))
	}
	files, unsearched, err := r.search(ctx, "Finding copies", r.finder.Search)
	if err != nil {
		return err
	}
	due := slices.DeleteFunc(slices.Clone(files), func(file copies.File) bool { return file.Obstacle != "" })
	backups := slices.DeleteFunc(slices.Clone(entries), func(e *edit.Entry) bool { return e.Trash || !r.isIn(ctx, e) })
	abroad, unscanned, err := result.InOtherProjects(ctx, stories)
	if err != nil {
		return err
	}
	r.showPlan(files, due, backups)
	r.showGuesses(result, stories)
	elsewhere := append(leftInMemory(slices.Concat(r.places, abroad)), r.leftInTrash(ctx, entries)...)
	if !r.write {
		_ = r.showLeft(append(r.leftInStores(files, false), elsewhere...))
		r.showUnsearched(append(unsearched, unscanned...))
		r.app.say("Nothing was changed. Add --write to overwrite them.")
		return nil
	}
	if err := r.overwrite(ctx, due, backups); err != nil {
		return err
	}
	holding, unsearched, err := r.search(ctx, "Searching again", r.finder.SearchAgain)
	if err != nil {
		return err
	}
	return r.conclude(files, holding, elsewhere, append(unsearched, unscanned...))
}

func (r *redaction) conclude(before, after []copies.File, elsewhere []leftover, unsearched []string) error {
	held := map[string]bool{}
	for _, file := range after {
		held[file.Path] = true
	}
	cleaned := 0
	for _, file := range before {
		if file.Obstacle != "" && !held[file.Path] && slices.Contains(unsearched, file.Name) { // it is encrypted, and so no search clears it
			after = append(after, file)
		} else if !held[file.Path] {
			cleaned++
		}
	}
	left := append(r.leftInStores(after, true), elsewhere...)
	err := r.showLeft(left)
	r.showUnsearched(unsearched)
	r.app.say("%s cleaned, %s left.", text.Count(cleaned, "file"), text.Count(len(left), "copy"))
	return err
}

// choose returns the stories of the secrets that the command line names.
func (r *redaction) choose(result *audit.Result, entries []*edit.Entry) (stories []string, _ error) {
	if r.all {
		stories = result.Stories(finding.Error)
	}
	all := result.Inventory.Secrets
	for _, place := range all {
		if r.dismissed && place.Dismissed || slices.Contains(r.fingerprints, place.Fingerprint) {
			stories = append(stories, place.Story)
		}
	}
	for _, fingerprint := range r.fingerprints {
		if !slices.ContainsFunc(all, func(place facts.Secret) bool { return place.Fingerprint == fingerprint }) {
			if !slices.ContainsFunc(entries, func(e *edit.Entry) bool { return slices.Contains(e.Arguments, fingerprint) }) {
				return nil, fmt.Errorf("no secret has the fingerprint %s: scan again, and run redact in that folder", fingerprint)
			}
			r.app.say("An earlier run has overwritten the place that %s named. A scan shows any copy that it left.", fingerprint)
		}
	}
	stories = slices.Compact(slices.Sorted(slices.Values(stories)))
	r.places = slices.DeleteFunc(slices.Clone(all), func(place facts.Secret) bool {
		_, isChosen := slices.BinarySearch(stories, place.Story)
		return !isChosen
	})
	return stories, nil
}

func (r *redaction) search(
	ctx context.Context, label string, search func(context.Context, copies.Progress) ([]copies.File, []string, error),
) ([]copies.File, []string, error) {
	update, end := r.app.progressOf(label)
	defer end()
	return search(ctx, update)
}

// isIn says whether the copies that an entry keeps hold one of the secrets.
func (r *redaction) isIn(ctx context.Context, e *edit.Entry) (found bool) {
	_ = e.EachCopy(func(_ edit.Step, _ *edit.Snapshot, content io.Reader) error { // undo tells of a damaged archive
		if found, _ = r.finder.Holds(ctx, content); found {
			return io.EOF
		}
		return ctx.Err()
	})
	return found
}

func (r *redaction) overwrite(ctx context.Context, files []copies.File, backups []*edit.Entry) error {
	if len(files)+len(backups) == 0 {
		return nil
	}
	work := edit.Work{Command: "redact", Summary: "secrets in " + text.Count(len(files), "file"), Arguments: r.arguments}
	// The place that a fingerprint names goes last, so that the same command finishes an interrupted run.
	isNamed := func(file copies.File) int {
		return min(0, slices.IndexFunc(r.places, func(p facts.Secret) bool {
			return p.Path == file.Name && slices.Contains(r.fingerprints, p.Fingerprint)
		}))
	}
	slices.SortStableFunc(files, func(a, b copies.File) int { return isNamed(a) - isNamed(b) })
	update, end := r.app.progressOf("Overwriting")
	defer end()
	return r.app.withJournal(ctx, r.Options.Home, func(journal *edit.Journal) error {
		for _, e := range journal.Entries {
			if slices.ContainsFunc(backups, func(backup *edit.Entry) bool { return backup.ID == e.ID }) {
				if err := journal.Forget(e); err != nil {
					return err
				}
			}
		}
		return journal.WithoutBackup(work, files, func() error { return r.overwriteEach(ctx, journal, files, update) })
	})
}

// overwriteEach goes on past a file that is in use or not the user's to change, and stops where the disk fails.
func (r *redaction) overwriteEach(ctx context.Context, journal *edit.Journal, files []copies.File, progress copies.Progress) error {
	var done, total int64
	for _, file := range files {
		total += file.Size
	}
	for _, file := range files {
		var err error
		switch file.Form {
		case copies.Database:
			err = journal.MaskDatabase(ctx, file.Path, file.Rows, func(value []byte) bool { return r.finder.Mask(file, value) })
		case copies.Packed:
			err = journal.Replace(file.Path, func(w io.Writer) error { return r.finder.Repack(ctx, file, w) })
		default:
			err = journal.Patch(file.Path, func() ([]copies.Patch, error) { return r.finder.Patches(ctx, file) })
		}
		if ctx.Err() != nil || edit.IsDiskFault(err) {
			return fmt.Errorf("cannot overwrite %s: %w\nEach file is whole. Run this again to finish", file.Name, cmp.Or(ctx.Err(), textfile.Cause(err)))
		} else if err != nil && !errors.Is(err, os.ErrNotExist) {
			r.failures[file.Path] = textfile.Cause(err).Error()
		}
		if done += file.Size; progress != nil {
			progress(done, total)
		}
	}
	return nil
}
