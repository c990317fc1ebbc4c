package ci

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
)

const (
	// homeBase is the uriBaseId of the files under "~/".
	homeBase = "HOME"
	// fingerprintKey holds our identity. GitHub's own key is left for its upload action to fill in.
	fingerprintKey = "agyAudit/v1"

	// Code scanning keeps 100 locations of a result, the first among them.
	sarifRelated = 99
	sarifLinks   = 10
	sarifMessage = 4096
)

var (
	doubleBraces   = strings.NewReplacer("{", "{{", "}", "}}")
	escapeBrackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

func sarifResult(f finding.Finding, repositoryOnly bool) *sarif.Result {
	result := &sarif.Result{
		RuleID:              &f.Policy,
		Level:               new(string(f.Severity)),
		Locations:           []*sarif.Location{sarifLocation(f.Place)},
		PartialFingerprints: map[string]any{fingerprintKey: f.Fingerprint},
	}
	if f.HiddenBy != "" {
		result.Properties = sarif.Properties{"hiddenBy": f.HiddenBy}
	}
	var links []string
	for _, related := range f.Related {
		if len(result.RelatedLocations) == sarifRelated || repositoryOnly && !related.InRepo() {
			continue
		}
		location := sarifLocation(related.Place)
		location.Id = new(uint(len(result.RelatedLocations) + 1))
		if related.Message != "" {
			location.Message = sarif.NewTextMessage(sarifText(related.Message, sarifDescription))
		}
		result.RelatedLocations = append(result.RelatedLocations, location)
		if len(links) < sarifLinks {
			label := doubleBraces.Replace(escapeBrackets.Replace(text.Visible(view.PlaceWords(related.Place))))
			links = append(links, fmt.Sprintf("[%s](%d)", label, *location.Id))
		}
	}
	message := sarifText(f.Message+" "+f.Hint, sarifMessage)
	if len(links) > 0 {
		message += " See " + text.List(links) + "."
	}
	result.Message = sarif.Message{Text: &message}
	return result
}

// sarifText keeps words from reading as a placeholder or a link, and within limit.
func sarifText(words string, limit int) string {
	words = text.Visible(text.Flatten(words))
	if strings.Contains(words, "](") {
		words = escapeBrackets.Replace(words)
	}
	// The braces that doubling adds count against the limit too.
	braces := strings.Count(words, "{") + strings.Count(words, "}")
	return doubleBraces.Replace(text.Clip(words, max(limit-braces, limit/2)))
}

func sarifLocation(place finding.Place) *sarif.Location {
	// Code scanning tracks only a result that has a line, so a whole file is its line 1.
	line := max(place.Line, 1)
	region := &sarif.Region{StartLine: &line, EndLine: &line}
	if place.Line > 0 && place.Column > 0 {
		region.StartColumn = &place.Column
		if place.EndColumn > place.Column {
			region.EndColumn = &place.EndColumn
		}
	}
	location := &sarif.Location{
		PhysicalLocation: &sarif.PhysicalLocation{ArtifactLocation: sarifArtifact(place.Path), Region: region},
	}
	if place.Step != nil {
		location.Properties = sarif.Properties{"step": *place.Step}
	}
	return location
}

func sarifArtifact(file string) *sarif.ArtifactLocation {
	artifact, address := &sarif.ArtifactLocation{}, url.URL{Path: file}
	hasDrive := len(file) > 2 && file[1:3] == ":/"
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		artifact.URIBaseId, address.Path = new(homeBase), rest
	} else if hasDrive || strings.HasPrefix(file, "/") {
		address.Scheme, address.Path = "file", "/"+strings.TrimPrefix(file, "/")
	}
	artifact.URI = new(address.String())
	return artifact
}
