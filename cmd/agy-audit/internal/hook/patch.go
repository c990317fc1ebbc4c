package hook

import (
	"slices"
	"strings"
)

// hunk is one replacement of lines in a patch.
type hunk struct {
	// anchors are lines that come before it, in order.
	anchors          []string
	old, replacement []string
	atEnd            bool
}

// parsePatch reads the format of the apply_patch tool. A patch that the tool would refuse gives no changes.
func parsePatch(patch string) (changes []change) {
	_, body, _ := strings.Cut(strings.ReplaceAll(patch, "\r\n", "\n"), "*** Begin Patch")
	end := strings.LastIndex(body, "\n*** End Patch")
	if end < 0 {
		return nil
	}
	for lines := strings.Split(body[:end], "\n")[1:]; len(lines) > 0; {
		action, path, _ := strings.Cut(strings.TrimSpace(lines[0]), " File: ")
		length := 1
		for length < len(lines) && !namesFile(lines[length]) {
			length++
		}
		c, section := change{path: path}, lines[1:length]
		switch lines = lines[length:]; action {
		case "*** Add":
			c.apply, c.isWhole = func(string) (string, bool) { return addedText(section) }, true
		case "*** Update":
			if len(section) > 0 && strings.HasPrefix(section[0], "*** Move to: ") {
				c.movedTo, section = strings.TrimSpace(strings.TrimPrefix(section[0], "*** Move to: ")), section[1:]
			}
			c.apply = func(before string) (string, bool) { return applyHunks(before, section) }
		case "*** Delete":
		case "":
			continue
		default:
			return nil
		}
		changes = append(changes, c)
	}
	return changes
}

func namesFile(line string) bool {
	return strings.HasPrefix(line, "*** ") && strings.Contains(line, " File: ")
}

func addedText(section []string) (string, bool) {
	var text strings.Builder
	for _, line := range section {
		if added, ok := strings.CutPrefix(line, "+"); ok {
			text.WriteString(added + "\n")
		} else if line != "" {
			return "", false
		}
	}
	return text.String(), true
}

func parseHunks(section []string) (hunks []hunk, ok bool) {
	var h hunk
	for _, line := range section {
		if line == "" {
			line = " "
		}
		switch rest := line[1:]; {
		case strings.HasPrefix(line, "@@"):
			if h.old != nil || h.replacement != nil {
				hunks, h = append(hunks, h), hunk{}
			}
			if anchor := strings.TrimSpace(line[2:]); anchor != "" {
				h.anchors = append(h.anchors, anchor)
			}
		case strings.TrimSpace(line) == "*** End of File":
			h.atEnd = true
		case line[0] == ' ':
			h.old, h.replacement = append(h.old, rest), append(h.replacement, rest)
		case line[0] == '-':
			h.old = append(h.old, rest)
		case line[0] == '+':
			h.replacement = append(h.replacement, rest)
		default:
			return nil, false
		}
	}
	return append(hunks, h), true
}

func applyHunks(before string, section []string) (string, bool) {
	hunks, ok := parseHunks(section)
	var rest, done, appended []string
	for line := range strings.Lines(before) {
		rest = append(rest, strings.TrimSuffix(line, "\n"))
	}
	for _, h := range hunks {
		for _, anchor := range h.anchors {
			at := seek(rest, []string{anchor}, false)
			if at < 0 {
				return "", false
			}
			done, rest = append(done, rest[:at+1]...), rest[at+1:]
		}
		if h.old == nil { // the tool puts lines without context at the file's end
			appended = append(appended, h.replacement...)
			continue
		}
		at := seek(rest, h.old, h.atEnd)
		if last := len(h.old) - 1; at < 0 && last > 0 && h.old[last] == "" { // it stands for the final line break
			h.old, h.replacement = h.old[:last], withoutLastBlank(h.replacement)
			at = seek(rest, h.old, h.atEnd)
		}
		if at < 0 {
			return "", false
		}
		done, rest = append(append(done, rest[:at]...), h.replacement...), rest[at+len(h.old):]
	}
	return strings.Join(slices.Concat(done, rest, appended, []string{""}), "\n"), ok
}

func withoutLastBlank(lines []string) []string {
	if last := len(lines) - 1; last >= 0 && lines[last] == "" {
		return lines[:last]
	}
	return lines
}

// seek finds lines as the tool does: exactly, or else without the space at their ends. It returns -1 if they are not there.
func seek(lines, wanted []string, atEnd bool) int {
	first, last := 0, len(lines)-len(wanted)
	if atEnd {
		first = max(0, last)
	}
	for _, trim := range []func(string) string{
		func(line string) string { return line },
		func(line string) string { return strings.TrimRight(line, " \t\r") },
		strings.TrimSpace,
	} {
		for at := first; at <= last; at++ {
			if slices.EqualFunc(lines[at:at+len(wanted)], wanted, func(a, b string) bool { return trim(a) == trim(b) }) {
				return at
			}
		}
	}
	return -1
}
