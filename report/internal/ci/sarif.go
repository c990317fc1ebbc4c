// Package ci writes what CI services read: SARIF, annotations and job summaries.
package ci

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v2/sarif"
	"golang.org/x/mod/semver"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

// The limits of GitHub's code scanning.
const (
	sarifResults      = 5000
	sarifGzippedBytes = 10_000_000
	sarifDescription  = 1024
)

// secretSeverity makes a rule's results security alerts of high severity.
const secretSeverity = "8.0"

// WriteSARIF writes as many of the worst findings as code scanning takes.
func WriteSARIF(w io.Writer, s view.Scan) error {
	findings := sarifFindings(s)
	for kept := min(len(findings), sarifResults); ; kept /= 2 {
		var cut string
		if kept < len(findings) {
			cut = fmt.Sprintf("The SARIF report holds the worst %s of %s, as code scanning takes no more. JSON has them all.",
				text.Number(kept), text.Count(len(findings), "finding"))
		}
		data, err := encodeSARIF(s, findings[:kept], cut)
		if err != nil {
			return err
		}
		if kept > 0 && !fitsUpload(data) {
			continue
		}
		if cut != "" {
			s.Warn(cut)
		}
		_, err = w.Write(data)
		return err
	}
}

func fitsUpload(data []byte) bool {
	if len(data) <= sarifGzippedBytes {
		return true
	}
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, err := zip.Write(data)
	return errors.Join(err, zip.Close()) == nil && packed.Len() <= sarifGzippedBytes
}

// uploadable reports whether the scan covers the repository alone, as a file for code scanning must.
func uploadable(s view.Scan) bool {
	return slices.Equal(s.Inventory.Scopes, []facts.Scope{facts.ScopeWorkspace})
}

// sarifFindings are the findings to report, worst first. Those of the baseline or the base stay, or code
// scanning would call them fixed. Waived ones go, as it ignores suppressions.
func sarifFindings(s view.Scan) []finding.Finding {
	findings := slices.Clone(s.Outcome.Active)
	for _, f := range s.Outcome.Hidden {
		if f.HiddenBy == finding.ByBaseline || f.HiddenBy == finding.ByBase {
			findings = append(findings, f)
		}
	}
	if all := len(findings); uploadable(s) {
		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return !f.InRepo() })
		if outside := all - len(findings); outside > 0 {
			s.Warn("The SARIF report leaves out " + text.Count(outside, "finding") + " outside the repository.")
		}
	}
	severityOrder := finding.Severities()
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		return cmp.Compare(slices.Index(severityOrder, a.Severity), slices.Index(severityOrder, b.Severity))
	})
	return findings
}

func encodeSARIF(s view.Scan, findings []finding.Finding, cut string) ([]byte, error) {
	log, err := sarif.New(sarif.Version210RTM5)
	if err != nil {
		return nil, err
	}
	log.Version = string(sarif.Version210)
	run := &sarif.Run{
		Tool:        sarif.Tool{Driver: sarifDriver(s)},
		Invocations: []*sarif.Invocation{sarifInvocation(s, cut)},
		ColumnKind:  "utf16CodeUnits",
		Results:     []*sarif.Result{},
	}
	ruleIndex := map[string]*uint{}
	for i, rule := range run.Tool.Driver.Rules {
		ruleIndex[rule.ID] = new(uint(i))
	}
	for _, f := range findings {
		result := sarifResult(f, uploadable(s))
		result.RuleIndex = ruleIndex[f.Policy]
		run.Results = append(run.Results, result)
	}
	if !uploadable(s) {
		// Without a URI, so that the file does not name the user.
		run.OriginalUriBaseIDs = map[string]*sarif.ArtifactLocation{
			homeBase: {Description: sarif.NewTextMessage("The home folder that was scanned.")},
		}
	}
	log.AddRun(run)
	return view.EncodeJSON(log)
}

func sarifDriver(s view.Scan) *sarif.ToolComponent {
	driver := &sarif.ToolComponent{Name: "agy-audit", Rules: []*sarif.ReportingDescriptor{}}
	if s.Version != "" {
		driver.Version = &s.Version
	}
	// Canonical fills in a short form such as 1.2, which is no semantic version.
	if version := "v" + strings.TrimPrefix(s.Version, "v"); semver.Canonical(version)+semver.Build(version) == version {
		driver.SemanticVersion = new(version[1:])
	}
	for _, policy := range s.Policies {
		driver.Rules = append(driver.Rules, sarifRule(policy))
	}
	slices.SortFunc(driver.Rules, func(a, b *sarif.ReportingDescriptor) int { return cmp.Compare(a.ID, b.ID) })
	return driver
}

func sarifRule(policy finding.Policy) *sarif.ReportingDescriptor {
	title := cmp.Or(policy.Title, policy.ID)
	description := cmp.Or(policy.Description, title)
	rule := &sarif.ReportingDescriptor{
		ID:                   policy.ID,
		ShortDescription:     &sarif.MultiformatMessageString{Text: new(sarifText(title, sarifDescription))},
		FullDescription:      &sarif.MultiformatMessageString{Text: new(sarifText(description, sarifDescription))},
		Help:                 &sarif.MultiformatMessageString{Text: new(cmp.Or(policy.Doc, description))},
		DefaultConfiguration: &sarif.ReportingConfiguration{Level: string(policy.Severity)},
		Properties:           sarif.Properties{"problem.severity": string(policy.Severity)},
	}
	if policy.Doc != "" {
		rule.Help.Markdown = &policy.Doc
	}
	if policy.Severity == finding.Note {
		rule.Properties["problem.severity"] = "recommendation"
	}
	if policy.Precision != "" {
		rule.Properties["precision"] = policy.Precision
	}
	tags := []string{cmp.Or(policy.Family, "custom")}
	if policy.Secret {
		tags = append(tags, "security")
		rule.Properties["security-severity"] = secretSeverity
	}
	rule.Properties["tags"] = slices.Compact(tags)
	return rule
}

// sarifInvocation tells what the scan could not cover, which an empty list of results would hide.
func sarifInvocation(s view.Scan, cut string) *sarif.Invocation {
	if uploadable(s) {
		inventory := *s.Inventory
		inventory.Gaps = slices.DeleteFunc(slices.Clone(inventory.Gaps), func(gap facts.Gap) bool { return !finding.Place{Path: gap.Path}.InRepo() })
		// A notice may name a waiver in the user's own settings.
		s.Inventory, s.Outcome.Notices = &inventory, nil
	}
	sentences := append(s.Caveats(), s.Silenced()...)
	if cut != "" {
		sentences = append(sentences, cut)
	}
	if s.ReadNothing() {
		sentences = append(sentences, s.Verdict().Text)
	}
	invocation := &sarif.Invocation{ExecutionSuccessful: new(true)}
	for _, sentence := range sentences {
		invocation.ToolExecutionNotifications = append(invocation.ToolExecutionNotifications,
			&sarif.Notification{Level: "warning", Message: sarif.NewTextMessage(sarifText(sentence, sarifMessage))})
	}
	return invocation
}
