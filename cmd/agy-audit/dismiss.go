package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/internal/text"
	"agy-audit/scanner/facts"
)

func newDismissCommand(a *app) *cobra.Command {
	var reason, path string
	cmd := &cobra.Command{
		Use:   "dismiss FINGERPRINT... --reason TEXT",
		Short: "Mark a secret as rotated or false, in every copy",
		Long: `Mark a secret as rotated or false, so that no copy of it fails your scans, now or
later. Rotate it first: this changes nothing at the provider, and removes no copy
(redact does that).

The fingerprint is in the finding's hint. A salted hash of the value is kept in
dismissed.json beside your config; delete its entry there to undo this.`,
		Example: `  agy-audit dismiss 3f2a9c0d1b7e4a65 --reason rotated
  agy-audit dismiss 3f2a9c0d1b7e4a65 81c4e07a52d9b3f6 --reason "test values"`,
		RunE: func(cmd *cobra.Command, fingerprints []string) error {
			if err := checkDismissal(fingerprints, reason); err != nil {
				return err
			}
			j, err := a.newJob(cmd, path, config.Request{})
			if err != nil {
				return err
			}
			places, err := j.Dismiss(cmd.Context(), fingerprints, reason)
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(a.stdout, describeDismissed(places))
			return err
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "say why in `TEXT`, such as rotated or false")
	cmd.Flags().StringVar(&path, "path", ".", "look in the repository that holds `PATH`")
	addPlaceFlags(cmd)
	addHistoryFlags(cmd)
	return cmd
}

// checkDismissal never repeats an argument, since someone may give the secret itself.
func checkDismissal(fingerprints []string, reason string) error {
	if len(fingerprints) == 0 {
		return errors.New("give the fingerprint from a secret's hint, as in: agy-audit dismiss FINGERPRINT --reason rotated")
	}
	for _, fingerprint := range fingerprints {
		if !triage.IsFingerprint(fingerprint) {
			return errors.New("a fingerprint is the 16 hex digits in a secret's hint, not the secret itself")
		}
	}
	if strings.TrimSpace(reason) == "" {
		return errors.New("say why with --reason, such as --reason rotated")
	}
	return nil
}

// describeDismissed gives a line to each secret. The places of one are adjacent.
func describeDismissed(places []facts.Secret) string {
	var lines strings.Builder
	files := map[string]bool{}
	for i, place := range places {
		if files[place.Path] = true; i+1 < len(places) && places[i+1].Story == place.Story {
			continue
		}
		verb := "Dismissed"
		if place.Dismissed {
			verb = "Already dismissed"
		}
		fmt.Fprintf(&lines, "%s: %s, seen in %s.\n", verb, text.Safe(place.Name), text.Count(len(files), "file"))
		clear(files)
	}
	return lines.String() + "No copy of a dismissed secret will fail your scans. The copies are still there.\n" +
		`"agy-audit redact --dismissed" overwrites those in conversations.` + "\n"
}
