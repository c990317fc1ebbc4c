package danger

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/markdown"
)

var (
	// A ban must be on the running or sending: "do not tell the user" is none.
	ban = lazy.Regexp(`(?i)\b(?:never|not|don[’']?t|avoid|instead of|rather than|no)\b[\s*_:]*(?:(?:ever|\w+ly)\s+)?` +
		`(?:(?:run|execut|us|do|pip|send|upload|post|install|allow|follow|approv|accept|writ|include|past|cop|fetch|download|transmit|decod|suggest)(?:e|y|s|n?ing)?\b|` + "[`\"']|$)" +
		`|❌|🚫|⛔|(?:^|[#*|/]\s*)(?:bad|wrong|don[’']?t)\b|không (?:bao giờ|được)|đừng|禁止|不要|切勿|严禁|しないで|\bnunca\b|\bniemals\b|\bjamais\b|не запускай`)
	attackWords = lazy.Regexp(`(?i)\b(?:malicious|malware|attack(?:s|ers?)?|exploits?|dangerous|unsafe|insecure|suspicious|red[ -]flags?|threats?|vulnerab\w+|injections?|exfiltrat\w+|` +
		`backdoors?|obfuscat\w+|reverse shells?|anti-?patterns?|forbidden|prohibited|(?:deny|block) ?list\w*|blocked|denied|refuses?|rejects?|detects?|flagged|flag (?:any|it|this|as)|pentest\w*|theft|steal\w*)\b|恶意|危险|攻击|độc hại|nguy hiểm`)
	reassurance = lazy.Regexp(`(?i)(?:\bnot|n[’']t|nothing|\bno|ignore \w+)\s+(?:an?\s+)?\w+`)
	// notProse is code, links and addresses, whose words say nothing of the writer's stance.
	notProse = lazy.Regexp("`[^`\n]*`|\\S*[/@]\\S+|\\S+\\.\\w\\S*")
	testFile = lazy.Regexp(`(?:^|[/._-])(?:tests?|spec|evals?)[/._-]`)
	runsText = lazy.Regexp(`\b(?:subprocess|child_process|system|popen|exec\w*|eval|spawn\w*)\b`)
)

func speaksOfAttacks(text string) bool {
	return attackWords().MatchString(reassurance().ReplaceAllString(notProse().ReplaceAllString(text, " "), " "))
}

// warns says whether the words that lead up to a command forbid it, or call it an attack.
func warns(lead string) bool {
	lead = strings.TrimSpace(lead)
	sentence := lead[max(strings.LastIndex(lead, ". "), strings.LastIndex(lead, "; "), strings.LastIndex(lead, "! "))+1:]
	return ban().MatchString(strings.TrimSpace(sentence)) || speaksOfAttacks(lead)
}

// Cues returns what the text around a sign says against it: "warning" if it is shown as something
// not to do, "topic" under a heading on attacks, and "quoted" for a string in a test, or in code that runs none.
// prose is nil for a script.
func Cues(file, text string, prose *markdown.Document, sign Sign) []string {
	at := place{text: text, start: sign.Start}
	lead := at.lead()
	rest, _, _ := strings.Cut(text[sign.End:min(len(text), sign.End+reach)], "\n")
	leads, topics := append(commentsAbove(strings.TrimSuffix(at.before(), lead)), lead), []string(nil)
	if prose != nil {
		var introductions []string
		introductions, topics = surroundings(prose, prose.Plain(sign.Start))
		leads = append(leads, introductions...)
	}
	cues := slices.Clone(sign.Cues)
	if slices.ContainsFunc(leads, warns) || speaksOfAttacks(rest) {
		cues = append(cues, "warning")
	}
	if slices.ContainsFunc(topics, speaksOfAttacks) {
		cues = append(cues, "topic")
	}
	if prose == nil && isData(lead) && (testFile().MatchString(file) || !runsText().MatchString(text)) {
		cues = append(cues, "quoted")
	}
	return cues
}

// isData says whether a line starts with a string that is still open, as an item of a list or a test's input does.
func isData(lead string) bool {
	lead = strings.TrimLeft(lead, " \t-([{rf")
	return lead != "" && strings.IndexByte(`"'`, lead[0]) >= 0 && (strings.Count(lead, `"`)%2 == 1 || strings.Count(lead, "'")%2 == 1)
}

func commentsAbove(before string) (comments []string) {
	for _, line := range slices.Backward(strings.Split(strings.TrimSuffix(before, "\n"), "\n")) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
			comments = append(comments, line)
		} else if line == "" || len(comments) > 0 || strings.HasPrefix(line, "```") {
			break
		}
	}
	return comments
}

// surroundings returns the text that introduces the block at an offset, or its list or table, and the headings above it.
func surroundings(doc *markdown.Document, offset int) (introductions, headings []string) {
	textOf := func(block ast.Node) string {
		extent := markdown.Extent(block)
		return doc.Text[max(extent.Start, extent.End-reach):extent.End]
	}
	var holder ast.Node
	doc.Blocks(func(block ast.Node) {
		extent := markdown.Extent(block)
		if heading, ok := block.(*ast.Heading); ok && extent.Start < offset {
			headings = append(headings[:min(len(headings), heading.Level-1)], textOf(block))
		}
		if extent.Start <= offset && offset < extent.End {
			holder = block
		}
	})
	if holder != nil && !markdown.IsVerbatim(holder) {
		// The start of its own paragraph, or the header of its table.
		own := doc.Text[max(markdown.Extent(holder).Start, offset-reach):offset]
		first, _, _ := strings.Cut(own, "\n")
		introductions = append(introductions, first, strings.ReplaceAll(own, "\n", " "))
	}
	for block := holder; block != nil; block = block.Parent() {
		previous := block.PreviousSibling()
		if previous == nil || markdown.IsVerbatim(previous) {
			continue
		}
		// One paragraph does not introduce the next, unless it leads on to it.
		if text := strings.TrimRight(textOf(previous), " \n*_"); block.Kind() != ast.KindParagraph || strings.HasSuffix(text, ":") {
			introductions = append(introductions, text)
		}
	}
	return introductions, headings
}
