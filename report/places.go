package report

import (
	"strconv"
	"strings"

	"agy-audit/policies/finding"
)

func pathLine(place finding.Place) string {
	if place.Line > 0 {
		return place.Path + ":" + strconv.Itoa(place.Line)
	}
	return place.Path
}

// stepWords is "step 12" for a place in a conversation, and else empty.
func stepWords(place finding.Place) string {
	if place.Step == nil {
		return ""
	}
	return "step " + strconv.Itoa(*place.Step)
}

func placeWords(place finding.Place) string {
	return strings.TrimSpace(pathLine(place) + " " + stepWords(place))
}

// hiddenWords says why a finding is not active.
func hiddenWords(f finding.Finding) string {
	if f.HiddenReason == "" {
		return "hidden by " + f.HiddenBy
	}
	return "hidden by " + f.HiddenBy + ": " + f.HiddenReason
}

// inRepository reports whether a report's path is relative to the repository's root.
func inRepository(file string) bool {
	return finding.Place{Path: file}.InRepo()
}

// hasDrive reports whether file is an absolute Windows path, such as C:/Users.
func hasDrive(file string) bool {
	return len(file) > 2 && file[1:3] == ":/"
}
