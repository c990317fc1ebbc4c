package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/internal/cleanup"
	"agy-audit/report"
)

// defaultKeep is a quarter of weekly reports.
const defaultKeep = 12

// reportCommand holds the flags that only report has.
type reportCommand struct {
	*app
	cmd                   *cobra.Command
	allWorkspaces, notify bool
	from                  []string
	name, since, archive  string
	keep                  int
}

func newReportCommand(a *app) *cobra.Command {
	r := &reportCommand{app: a}
	r.cmd = &cobra.Command{
		Use:   "report [PATH | --from FILE...]",
		Short: "Say what to clean up first, and what it gains",
		Long: `Audit as scan does, add the checks on old and unused conversations, and lead
with the few actions that matter most. A report removes nothing, and exits 0
whatever it finds unless you pass --fail-on.`,
		Example: `  agy-audit report
  agy-audit report --all-workspaces --output html=report.html
  agy-audit report --since last-week.json --output json=this-week.json
  agy-audit report --from reports/*.json --output html=team.html`,
		PreRunE: func(_ *cobra.Command, args []string) error { return r.checkUsage(args) },
		RunE:    func(_ *cobra.Command, args []string) error { return r.run(args) },
	}
	addScanFlags(r.cmd)
	addOutputFlags(r.cmd, report.CleanupFormats)
	flags := r.cmd.Flags()
	flags.BoolVar(&r.allWorkspaces, "all-workspaces", false, "audit every project that conversations name")
	flags.StringArrayVar(&r.from, "from", nil, "merge the saved report `FILE` and those after it")
	flags.StringVar(&r.since, "since", "", "show what changed since the saved report `FILE`")
	flags.StringVar(&r.name, "name", "", "call the repository `NAME`, not by its folder")
	flags.StringVar(&r.archive, "archive", "", "keep dated reports in `DIR`; compare with the last")
	flags.IntVar(&r.keep, "keep", defaultKeep, "keep `N` reports in the archive")
	flags.BoolVar(&r.notify, "notify", false, "tell the desktop of errors that are new to the archive")
	flags.String("fail-on", "", "exit 1 from `LEVEL` up (default never)")
	flags.Bool("verbose", false, "list everything that the table folds")
	complete(r.cmd, "fail-on", config.FailLevels())
	_ = r.cmd.MarkFlagDirname("archive")
	_ = r.cmd.MarkFlagFilename("since", "json")
	_ = r.cmd.MarkFlagFilename("from", "json")
	return r.cmd
}

func (r *reportCommand) checkUsage(args []string) error {
	given := r.cmd.Flags().Changed
	switch {
	case r.from == nil && len(args) > 1:
		return errors.New("report takes one PATH; to merge saved reports, add --from")
	case given("keep") && r.archive == "":
		return errors.New("--keep needs --archive")
	case r.notify && r.archive == "":
		return errors.New("--notify needs --archive")
	case r.keep < 1:
		return fmt.Errorf("--keep %d: keep at least 1 report", r.keep)
	}
	for _, flag := range []string{"name", "here"} {
		if r.allWorkspaces && given(flag) {
			return fmt.Errorf("--%s is about one repository, so it cannot go with --all-workspaces", flag)
		}
	}
	for _, flag := range []string{"all-workspaces", "name", "scope", "here", "newer-than", "agent", "exclude", "policy", "baseline", "secret-rules"} {
		if r.from != nil && given(flag) {
			return fmt.Errorf("--from scans nothing, so --%s would have no effect", flag)
		}
	}
	return nil
}

func (r *reportCommand) run(args []string) error {
	j, err := r.leadJob(args)
	if err != nil {
		return err
	}
	// What can be wrong with these shows before the long work.
	var earlier *cleanup.Report
	if r.since != "" {
		if earlier, err = cleanup.Open(r.since); err != nil {
			return err
		}
	}
	var archive *cleanup.Archive
	if r.archive != "" {
		if archive, err = cleanup.OpenArchive(r.archive); err != nil {
			return err
		}
	}
	result, err := r.gather(j, args)
	if err != nil {
		return err
	}
	if earlier == nil && archive != nil {
		earlier = r.lastArchived(archive, result)
	}
	if earlier != nil {
		result.Compare(earlier)
	}
	doc := report.Cleanup{Report: result, Verbose: j.Settings.Verbose}
	if archive != nil {
		if err := r.save(archive, doc); err != nil {
			return err
		}
	}
	if err := j.write(doc, privateFile); err != nil {
		return err
	}
	if r.notify {
		if err := r.notifyOfErrors(result); err != nil {
			return err
		}
	}
	// A config's fail-on is meant for scan: a weekly report must not look failed for having findings.
	fails := func(f cleanup.Finding) bool { return j.Settings.Fails(f.Finding) }
	if r.cmd.Flags().Changed("fail-on") && slices.ContainsFunc(result.Findings, fails) {
		return errFindings
	}
	return nil
}

// leadJob gives the settings of the run as a whole. Where there are many
// repositories, the one in the working folder has no say in them.
func (r *reportCommand) leadJob(args []string) (*job, error) {
	if r.from != nil || r.allWorkspaces {
		return r.newJob(r.cmd, ".", config.Request{Scopes: audit.HomeScopes})
	}
	return r.newJob(r.cmd, pathArgument(args), config.Request{})
}

func (r *reportCommand) gather(j *job, args []string) (*cleanup.Report, error) {
	switch {
	case r.from != nil:
		return mergeSaved(slices.Concat(r.from, args))
	case r.allWorkspaces:
		return r.engine.AllWorkspaces(r.cmd.Context(), config.Request{Flags: givenFlags(r.cmd)}, cmp.Or(args...))
	}
	j.Options.Cleanup = true
	result, err := j.Audit(r.cmd.Context())
	if err != nil {
		return nil, err
	}
	return result.Assemble(r.name), nil
}

func mergeSaved(files []string) (*cleanup.Report, error) {
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	if len(files) == 1 {
		return cleanup.Open(files[0]) // as it was saved, with its changes
	}
	parts, errs := make([]cleanup.Part, len(files)), make([]error, len(files))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		readers.Go(func() error {
			parts[i].File = filepath.ToSlash(file)
			parts[i].Report, errs[i] = cleanup.Open(file)
			return errs[i]
		})
	}
	if readers.Wait() != nil {
		return nil, errors.Join(errs...)
	}
	return cleanup.Merge(parts), nil
}

func (r *reportCommand) lastArchived(archive *cleanup.Archive, result *cleanup.Report) *cleanup.Report {
	last, passedOver := archive.Last(result.Date)
	for _, err := range passedOver {
		r.warn(err.Error())
		result.Notices = append(result.Notices, cleanup.Notice{Message: fmt.Sprintf("One comparison was passed over: %v.", err)})
	}
	return last
}

// save writes the day's report to the archive, and only then removes the oldest.
func (r *reportCommand) save(archive *cleanup.Archive, doc report.Cleanup) error {
	var saved, page bytes.Buffer
	if err := errors.Join(doc.Write(&saved, "json", report.Terminal{}), doc.Write(&page, "html", report.Terminal{})); err != nil {
		return err
	}
	date := doc.Report.Date
	if err := errors.Join(
		writeFile(archive.Path(date, "json"), saved.Bytes(), privateFile),
		writeFile(archive.Path(date, "html"), page.Bytes(), privateFile),
		writeFile(cleanup.LatestPage(r.archive), page.Bytes(), privateFile),
	); err != nil {
		return err
	}
	return archive.Prune(date, r.keep)
}
