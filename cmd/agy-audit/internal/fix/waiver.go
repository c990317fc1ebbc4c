package fix

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/policies/finding"
	"agy-audit/scanner"
)

// waiver offers to accept a finding, in the config of whoever owns its file.
func (p *Plan) waiver(f finding.Finding, chosen string) Option {
	name, disk := "your config.yaml", filepath.Join(p.Target.Settings.UserDir, "config.yaml")
	if f.InRepo() && chosen != "" {
		name, disk = chosen, p.Target.Settings.Absolute(chosen)
	} else if f.InRepo() {
		name, disk = ".agy-audit.yaml", filepath.Join(p.Target.Root, ".agy-audit.yaml")
	}
	disk = config.ResolveLinks(disk)
	return Option{Label: "waive it in " + name, Ask: "Why is it fine as it is?", waives: true, draft: func(reason string) (edit.Draft, error) {
		if _, inside := config.Below(p.Target.Root, disk); f.InRepo() && chosen == "" && !inside {
			return nil, errors.New("it is a link that leads out of the repository")
		}
		text, err := p.Draft.OpenPath(strings.TrimPrefix(name, "your "), disk, scanner.Redact)
		if err != nil {
			return nil, err
		}
		if err := addWaiver(text, fmt.Sprintf(`{policy: %s, fingerprint: "%s", reason: %s}`, f.Policy, f.Fingerprint, quoted(reason))); err != nil {
			return nil, err
		}
		return p.Draft.With(text)
	}}
}

// addWaiver puts an item at the head of a config's waivers, and leaves its comments and layout alone.
func addWaiver(text *edit.Text, item string) error {
	var content strings.Builder
	for _, line := range text.Copy(1, text.Len()) {
		content.WriteString(line.String() + "\n")
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(content.String()), &document); err != nil {
		return err
	}
	var keys []*yaml.Node
	if len(document.Content) > 0 {
		if keys = document.Content[0].Content; document.Content[0].Style&yaml.FlowStyle != 0 {
			return errors.New("that config is written in braces, so add the waiver by hand")
		}
	}
	for i := 0; i+1 < len(keys); i += 2 {
		switch key, list := keys[i], keys[i+1]; {
		case key.Value != "waivers":
			continue
		case list.Style&yaml.FlowStyle != 0:
			return text.Replace(finding.Edit{Line: list.Line, Old: "[", New: "[" + item + ", "})
		case list.Kind == yaml.SequenceNode:
			text.Splice(list.Line, list.Line-1, edit.Lines(strings.Repeat(" ", list.Column-1)+"- "+item))
		default:
			text.Splice(key.Line, key.Line, edit.Lines("waivers:\n  - "+item))
		}
		return nil
	}
	text.Splice(text.Len()+1, text.Len(), edit.Lines("waivers:\n  - "+item))
	return nil
}
