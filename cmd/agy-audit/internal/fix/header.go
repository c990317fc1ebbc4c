package fix

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/scanner/facts"
)

// Loading says when a rule is to load.
type Loading struct {
	Activation facts.Activation
	// Description is what an agent picks an on-demand rule by, and Globs are for facts.OnGlob.
	Description string
	Globs       []string
}

// headers lists the frontmatter by which some agent loads a rule in this way, the plainest first.
// Which of them a file needs is found by trying them on the agents' models.
func (l Loading) headers() [][]string {
	description, globs := "description: "+quoted(l.Description), quoted(strings.Join(l.Globs, ", "))
	switch l.Activation {
	case facts.OnDemand:
		return [][]string{{description}, {"trigger: model_decision", description}}
	case facts.OnGlob:
		// Cursor takes quotes for part of the pattern.
		return [][]string{{"paths: " + quoted(l.Globs)}, {"applyTo: " + globs}, {"globs: " + strings.Join(l.Globs, ",")}, {"trigger: glob", "globs: " + globs}}
	case facts.Manual:
		return [][]string{{"trigger: manual"}, {"alwaysApply: false"}}
	}
	return [][]string{nil, {"trigger: always_on"}, {"alwaysApply: true"}, {`applyTo: "**"`}}
}

// quoted spells a value as JSON, which is YAML too.
func quoted(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings cannot fail
	return strings.TrimSpace(out.String())
}

func fenced(header []string) []edit.Line {
	if len(header) == 0 {
		return nil
	}
	return edit.Lines(strings.Join(slices.Concat([]string{"---"}, header, []string{"---"}), "\n"))
}

// setKeys writes "key: value" lines into a file's frontmatter, each in the place of the key that it has, however that is spelt.
func setKeys(text *edit.Text, file facts.File, header []string) {
	if file.BodyLine <= 1 {
		text.Splice(1, 0, fenced(header))
		return
	}
	end := file.BodyLine - 1
	for _, key := range slices.Backward(file.Frontmatter.Keys) {
		if slices.ContainsFunc(header, func(line string) bool { return strings.HasPrefix(strings.ToLower(line), strings.ToLower(key.Name)+":") }) {
			text.Splice(key.Line, end-1, nil)
		}
		end = key.Line
	}
	text.Splice(end, end-1, edit.Lines(strings.Join(header, "\n")))
}

// globsOf returns the patterns that a file's frontmatter has, whether or not an agent follows them.
func globsOf(file facts.File) (globs []string) {
	for _, reading := range file.Readings {
		for _, glob := range reading.Globs {
			globs = append(globs, glob.Pattern)
		}
		if globs != nil {
			break
		}
	}
	return globs
}
