package config

import (
	"strings"
	"time"

	"agy-audit/cmd/agy-audit/internal/triage"
)

var waiverKeys = []string{"policy", "path", "fingerprint", "reason", "until"}

func (v value) waiver(checkID func(string) error) triage.Waiver {
	fields := v.fields("key", waiverKeys)
	w := triage.Waiver{
		Policy: fields["policy"].text(), Fingerprint: fields["fingerprint"].text(), Reason: strings.TrimSpace(fields["reason"].text()),
		Until: fields["until"].date(), Owner: v.file.owner, Source: v.where(),
	}
	if w.Policy != "" {
		fields["policy"].check(checkID(w.Policy))
	}
	if fields["path"].isSet() {
		w.Path = fields["path"].pattern()
	}
	if w.Fingerprint != "" && !triage.IsFingerprint(w.Fingerprint) {
		// The value is not repeated: someone may have pasted the secret itself.
		fields["fingerprint"].failf("a fingerprint is 16 of the digits 0-9 and a-f: copy it from --format json")
	}
	if w.Fingerprint == "" && (w.Policy == "" || w.Path == "") {
		v.failf(`a waiver needs a "policy" and a "path", or a "fingerprint"`)
	}
	if w.Reason == "" {
		v.failf(`a waiver needs a "reason"`)
	}
	return w
}

// date takes only the year-first form, since 01/02/2027 is a different day in different countries.
func (v value) date() string {
	if v.text() == "" {
		return ""
	}
	for _, layout := range []string{"2006-1-2", time.RFC3339} {
		if day, err := time.Parse(layout, v.text()); err == nil {
			return day.Format(time.DateOnly)
		}
	}
	v.expect("a date such as 2027-03-01")
	return ""
}
