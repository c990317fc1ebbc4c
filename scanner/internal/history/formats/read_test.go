package formats

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agy-audit/scanner/internal/history"
	ht "agy-audit/scanner/internal/history/historytest"
	"agy-audit/scanner/internal/memory"
)

const (
	cli    = ht.CLI
	someID = "3f2b8c1e-0000-4000-8000-000000000001"
)

// marker stands in for a secret. Like a real rule, it needs a boundary on each side.
var marker = regexp.MustCompile(`\bMARK_\w+`)

// outcome is what reading a whole home gave.
type outcome struct {
	*history.Catalog
	// found has a line for each marker and origin: "MARK_x file:line#step author @conversation".
	found []string
	// tools has a line for each marker that lies in a tool event.
	tools []string
	// gaps are "file reason".
	gaps         []string
	prompts      []string
	account      history.Account
	largestPiece int
}

func placesOf(home *ht.Home) memory.Places {
	return memory.Places{Root: "/srv/my.app", Home: home.Dir, Gemini: home.Path(".gemini"), Getenv: func(string) string { return "" }}
}

func read(ctx context.Context, home *ht.Home) outcome {
	places := placesOf(home)
	name := func(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }
	o := outcome{Catalog: List(ctx, Options{Places: places, Excluded: func(string) bool { return false }})}
	found := map[string]bool{}
	reader := history.NewReader(ctx, history.Handlers{
		Text: func(piece *history.Piece) {
			o.largestPiece = max(o.largestPiece, len(piece.Text))
			for _, match := range marker.FindAllIndex(piece.Text, -1) {
				if piece.Owns(match[0], match[1]) {
					found[fmt.Sprintf("%s %s%s", piece.Text[match[0]:match[1]], name(piece.File.Path), show(piece.Origin(match[0], match[1])))] = true
					if event, ok := piece.Tool(match[0], match[1]); ok {
						o.tools = append(o.tools, string(piece.Text[match[0]:match[1]])+" "+showTool(event))
					}
				}
			}
		},
		Prompt: func(text string, _ *history.File, _ history.Origin) { o.prompts = append(o.prompts, text) },
	})
	for _, c := range slices.Concat(o.Conversations, o.Shared) {
		reader.Read(c, history.Everything)
	}
	o.Link()
	for _, gap := range slices.Concat(o.Gaps, reader.Gaps) {
		o.gaps = append(o.gaps, name(gap.Path)+" "+gap.Reason)
	}
	o.found, o.account = slices.Collect(maps.Keys(found)), reader.Account
	return o
}

func show(origin history.Origin) (text string) {
	if origin.Line > 0 {
		text += fmt.Sprintf(":%d", origin.Line)
	}
	if origin.Step != nil {
		text += fmt.Sprintf("#%d", *origin.Step)
	}
	if origin.Author != "" {
		text += " " + string(origin.Author)
	}
	if origin.ConversationID != "" {
		text += " @" + origin.ConversationID
	}
	return text
}

// summaries gives each conversation as "id state steps title(source) workspace relation:parent", without the empty parts.
func (o outcome) summaries() (lines []string) {
	for _, c := range o.Conversations {
		parts := []string{c.ID, string(c.State())}
		if steps, known := c.Steps(); known {
			parts = append(parts, fmt.Sprint(steps))
		}
		if c.Title != "" {
			parts = append(parts, c.Title+"("+c.TitleSource+")")
		}
		parts = append(parts, c.Workspaces...)
		if c.Parent != "" {
			parts = append(parts, string(c.Relation)+":"+c.Parent)
		}
		lines = append(lines, strings.Join(parts, " "))
	}
	return lines
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		t.Errorf("got:\n\t%s\nwant:\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}
