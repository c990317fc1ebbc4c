package staleness

import (
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/references"
)

// pin is a claim of an exact version.
type pin struct {
	claim
	image bool
	// source is the file that had the version, once that is known.
	source version
}

// checkPins records the versions and image tags that a config file had when their line was written, and none has now.
func (p *project) checkPins(r *results) {
	pins := p.namedPins(r)
	var times []*commit
	for i, c := range pins {
		if pins[i].when, pins[i].evidence = p.dated(c.t, c.Start); pins[i].when != nil {
			times = append(times, pins[i].when)
		}
	}
	if len(times) == 0 || p.isSparse(isSetting) {
		return
	}
	// A deep file is a sample's or a test's, more often than the project's.
	const deepest = 2
	depth := func(name string) int { return strings.Count(name, "/") }
	var held []pin
	for v, text := range p.formerVersions(times, func(name string) bool { return depth(name) <= deepest && isSetting(name) }, depth) {
		pins = slices.DeleteFunc(pins, func(c pin) bool {
			proven := c.lineIn(v.name, text) != "" && c.t.speaksFor(v.name) && p.history.at(c.when, v.name) == v.id
			if c.source = v; proven && c.lineIn(v.name, p.read(v.name)) == "" {
				held = append(held, c)
			}
			return proven
		})
	}
	searched := len(held) > 0 && p.searchPresent(isSetting, func(name, text string) bool {
		held = slices.DeleteFunc(held, func(c pin) bool { return c.lineIn(name, text) != "" })
		return len(held) == 0
	})
	for i := 0; searched && i < len(held); i++ {
		r.MovedPins = append(r.MovedPins, p.describePin(held[i]))
	}
}

// namedPins leaves out those that the manifests have spoken of.
func (p *project) namedPins(r *results) (pins []pin) {
	type key struct{}
	type place struct {
		path         string
		line, column int
	}
	told := map[place]bool{}
	for _, fact := range slices.Concat(r.DependencyMismatches, r.Doubted.DependencyMismatches) {
		told[place{fact.Path, fact.Line, fact.Column}] = true
	}
	for _, t := range p.documents {
		if t.vendored || !strings.ContainsAny(t.Text, "0123456789") {
			continue
		}
		for _, found := range memory.Derive(t.Document, key{}, t.prose.Pins) {
			if at := t.Span(found.Start, found.End); !told[place{t.Path, at.Line, at.Column}] && len(pins) < mostReferences {
				told[place{t.Path, at.Line, at.Column}] = true
				pins = append(pins, pin{claim: claim{Term: found.Term, t: t}, image: found.Image})
			}
		}
	}
	return pins
}

// lineIn returns the line on which a file gives the pin's version, or a release of it, for its name.
func (c pin) lineIn(file, text string) string {
	for from := 0; ; {
		i := strings.Index(text[from:], c.Version)
		if i < 0 {
			return ""
		}
		start := from + i
		from = start + len(c.Version)
		before := text[max(0, start-lineReach):start]
		after, _, _ := strings.Cut(text[from:min(len(text), from+lineReach)], "\n")
		if strings.TrimRight(before, "0123456789.") != before || after != "" && after[0]-'0' <= 9 {
			continue
		}
		lineStart := strings.LastIndexByte(before, '\n') + 1
		if c.isNamedBy(file, before, lineStart) {
			return before[lineStart:] + c.Version + after
		}
	}
}

// isNamedBy says whether the text before a version shows whose it is.
func (c pin) isNamedBy(file, before string, lineStart int) bool {
	if c.image {
		return strings.HasSuffix(before, path.Base(c.Name)+":")
	}
	lead := strings.ToLower(before[lineStart:])
	switch strings.Trim(lead, " \t<>:=\"'") {
	case "", "v": // as in .nvmrc
		lead = strings.Replace(path.Base(file), "nvmrc", "node", 1)
	case "version": // as in pom.xml
		above := before[:max(0, lineStart-1)]
		lead = strings.ToLower(above[strings.LastIndexByte(above, '\n')+1:])
	}
	const shortestPart = 4 // A shorter name must be a whole word.
	name := strings.TrimSuffix(strings.ToLower(c.Name), ".js")
	held, _ := references.Symbol(strings.ReplaceAll(lead, "_", " "), name)
	return name != "version" && (held || len(name) >= shortestPart && strings.Contains(lead, name))
}

func (p *project) describePin(c pin) facts.MovedPin {
	v, text := c.source, p.history.text(c.source.id)
	line := c.lineIn(v.name, text)
	lead, rest, _ := strings.Cut(line, c.Version)
	whole := c.Version + rest[:len(rest)-len(strings.TrimLeft(rest, ".0123456789"))]
	return facts.MovedPin{
		Mention: c.t.mentionAt(c.Start, c.End, c.Form, c.Cues),
		Past:    facts.Past{Existed: c.evidence, Removal: p.removalFrom(v.name, c.when, func(text string) bool { return c.lineIn(v.name, text) != "" })},
		Name:    c.Name, Version: c.Version, Source: v.name, Successor: p.standIn(v.name, text, line, whole),
		Image: c.image, Range: strings.ContainsAny(lead, "^~") || strings.Contains(lead, ">="), Logged: c.t.isLogged(c.Start),
	}
}
