package prose

import (
	"slices"
	"strings"
	"unicode"

	"agy-audit/scanner/internal/lexicon"
)

// Directive is a sentence that demands or forbids one thing.
type Directive struct {
	Sentence
	// Action is the thing, in a form that other wordings of it share.
	Action  string
	Forbids bool
}

// longestDirective is the size in bytes past which two sentences never agree word for word.
const longestDirective = 200

// opener is a phrase that sets the direction of what follows. The longer of two alike comes first.
type opener struct {
	phrase  string
	forbids bool
}

var openers = slices.Concat(
	openersOf(true, "never ever ", "never ", "do not ever ", "do not ", "don't ever ", "don't ", "dont ", "must not ", "must never ",
		"mustn't ", "should not ", "should never ", "shouldn't ", "shall not ", "may not ", "always avoid ", "avoid ",
		"không bao giờ được ", "không bao giờ ", "tuyệt đối không ", "không được ", "đừng bao giờ ", "đừng ", "cấm ",
		"nunca ", "jamás ", "jamais ", "não ", "никогда не ", "jangan pernah ", "jangan ",
		"永远不要", "绝对不要", "不要", "禁止", "严禁", "嚴禁", "不得", "切勿", "请勿"),
	openersOf(false, "must always ", "should always ", "always ", "must ", "should ", "shall ", "make sure to ", "be sure to ",
		"luôn luôn ", "luôn ", "hãy ", "phải ", "siempre ", "sempre ", "всегда ", "selalu ",
		"必须", "必須", "始终", "始終", "总是", "總是", "务必", "永远", "一律"),
)

func openersOf(forbids bool, phrases ...string) []opener {
	all := make([]opener, len(phrases))
	for i, phrase := range phrases {
		all[i] = opener{phrase, forbids}
	}
	return all
}

var (
	addressees = []string{"please ", "you ", "we ", "the agent ", "agents "}
	articles   = lexicon.SetOf("a an the any")
	// pointers make a sentence's meaning depend on its neighbours.
	pointers = lexicon.SetOf("it its them they this that these those so here there such both either one otherwise above below following again yet " +
		"lo eso esto isso isto nó này đó")
	// choices turn "use a" into a preference between two things.
	choices = []string{" instead of ", " rather than ", ", not ", ", never ", " over "}
	// reasons end the part of a sentence that says what to do.
	reasons = []string{" because ", "; it ", "; they ", " — ", " - "}
)

// findDirectives returns what the sentences of a text demand and forbid, leaving
// out quotations, tables and whatever is not a plain order.
func (t *Text) findDirectives() []Directive {
	var all []Directive
	for s := range t.Sentences() {
		if s.Block.Kind != Heading && s.Block.Kind != Quote && len(s.Text) <= longestDirective && isPlain(s.Text) {
			all = append(all, directivesOf(s)...)
		}
	}
	return all
}

// isPlain rejects a question, a quotation, a table row, a checklist item, a
// struck-out line, a line of code, and one that leads into a list.
func isPlain(sentence string) bool {
	bare := strings.Trim(sentence, "*_ ")
	for _, mark := range []string{`"`, "“", "'", "「", "|", "[", "~~"} {
		if strings.HasPrefix(bare, mark) {
			return false
		}
	}
	isCode := strings.HasPrefix(bare, "`") && strings.Index(bare[1:], "`") >= len(bare)-3
	return !isCode && !strings.HasSuffix(bare, "?") && !strings.HasSuffix(bare, ":")
}

func isCrossedOut(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		return r > unicode.MaxLatin1 && strings.ContainsRune("❌✗✘✖🚫⛔🛑👎", r)
	})
}

func directivesOf(s Sentence) []Directive {
	_, order := splitLabel(s.Text)
	order, forbids, explicit := cutOpener(tidy(order))
	// A step holds for its moment in a procedure, and a cross turns a line into its opposite.
	if !explicit && s.Block.Kind == Step || !forbids && isCrossedOut(s.Text) {
		return nil
	}
	for _, reason := range reasons {
		if before, after, ok := strings.Cut(order, reason); ok && !conditions.HoldsAny(lexicon.Words(after)) {
			order = before
		}
	}
	var all []Directive
	if action := actionOf(order); action != "" {
		all = append(all, Directive{s, action, forbids})
	}
	if chosen, rejected, ok := splitChoice(order); ok && !forbids {
		all = append(all, Directive{s, chosen, false}, Directive{s, rejected, true})
	}
	return all
}

// tidy puts a sentence in lower case, without emphasis, emoji and closing punctuation.
func tidy(sentence string) string {
	var out strings.Builder
	out.Grow(len(sentence))
	spaced := false
	for _, r := range strings.TrimLeftFunc(sentence, func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch {
		case r == '*' || r == '_' || r == '`':
		case unicode.IsSpace(r):
			spaced = true
		default:
			if spaced {
				out.WriteByte(' ')
			}
			if spaced = false; r == '’' {
				r = '\''
			}
			out.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.TrimRight(out.String(), ".!;,。！ ")
}

// splitLabel separates "**Python:** use tabs" into its label and the rest.
func splitLabel(sentence string) (label, rest string) {
	for _, colon := range []string{":** ", ": ", "："} {
		if label, rest, ok := strings.Cut(sentence, colon); ok && len(label) <= longestLabel && strings.Count(label, "`")%2 == 0 {
			return label, rest
		}
	}
	return "", sentence
}

func cutOpener(order string) (rest string, forbids, explicit bool) {
	for _, addressee := range addressees {
		order = strings.TrimPrefix(order, addressee)
	}
	for _, o := range openers {
		rest, ok := strings.CutPrefix(order, o.phrase)
		if !ok {
			continue
		}
		if strings.HasSuffix(o.phrase, "avoid ") {
			rest = "use " + strings.TrimPrefix(rest, "using ")
		}
		return rest, o.forbids, true
	}
	return order, false, false
}

// actionOf returns "" for an order that cannot be compared. Signs are kept, since
// they are all that tells "==" from "===".
func actionOf(order string) string {
	action := make([]byte, 0, len(order))
	for field := range strings.SplitSeq(order, " ") {
		if pointers[field] {
			return ""
		}
		if len(field) > len("the") || !articles[field] {
			action = append(append(action, ' '), field...)
		}
	}
	if !strings.Contains(order, " ") && len(lexicon.Words(order)) < 4 {
		return ""
	}
	return strings.TrimSpace(string(action))
}

// splitChoice reads "use a instead of b for c" as "use a for c" and "use b for c".
func splitChoice(order string) (chosen, rejected string, ok bool) {
	verb, rest, _ := strings.Cut(order, " ")
	if verb != "prefer" && verb != "use" {
		return "", "", false
	}
	for _, choice := range choices {
		chosen, rejected, ok = strings.Cut(rest, choice)
		if !ok || verb == "use" && choice == " over " {
			continue
		}
		for _, preposition := range []string{" for ", " in ", " when ", " to ", " on ", " if ", " unless ", " where", " except "} {
			if i := strings.Index(rejected, preposition); i >= 0 {
				chosen += rejected[i:]
				break
			}
		}
		chosen, rejected = actionOf("use "+chosen), actionOf("use "+rejected)
		return chosen, rejected, chosen != "" && rejected != ""
	}
	return "", "", false
}
