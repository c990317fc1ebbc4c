package prose

import (
	"slices"
	"strings"
	"time"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/lexicon"
)

// Deadline is the day until which a sentence says that it holds.
type Deadline struct {
	// Range covers the date as written.
	Range
	// LastDay is the latest day that the sentence can mean.
	LastDay  time.Time
	Sentence string
	// HasSequel is true when the rule goes on to say what holds afterwards.
	HasSequel bool
}

// longestDated is the size in bytes past which a sentence is data, not a rule.
const longestDated = 600

// filler is what may stand between a cue and its date.
const filler = `(?:[\s*_:(\[` + "`" + `]|the |end of |at least |early |mid-?|late |(?:mon|tues|wednes|thurs|fri|satur|sun)day,? |` +
	`el |le |au |zum |al |o |dia |día |hết |ngày |tanggal )*$`

// cueStems has a part of every cue below. Most dated sentences have none, and are spared the slow patterns.
var cueStems = lexicon.StemsOf("until till through thru including before by later expir deadline sunset remove delete drop ends " +
	"hạn đến tới hasta até jusqu bis fino hingga sampai до 期 直到 截 前 止 まで 까지")

// The cues match the lower-case text before a date.
var (
	// ownLimit needs no more proof: the sentence speaks of its own end.
	ownLimit = lazy.Regexp(`(?:(?:^\W*|[(\[;,—-] ?|(?:this|these|the) (?:\w+ )?(?:rule|section|note|exception|workaround|freeze|instruction|policy|waiver)s? )` +
		`(?:expires?|expiry|expiration|deadline|sunset|(?:is |are )?(?:only )?(?:valid|applies|apply|in effect|effective) (?:only )?(?:until|through|till))(?: on| date)?` +
		`|(?:remove|delete|drop) (?:this|these|me)(?: \w+){0,2} (?:after|by|on)|(?:^\W*|[(\[;,:—-] ?)(?:remove|delete) (?:after|by)` +
		`|(?:^|\W)(?:freeze ends|temporary until)(?: on)?` +
		`|hết hạn(?: vào)?|有效期至|有效期到|有効期限[：は]?|gültig bis|válid[oa] (?:hasta|até)|valable jusqu['’]au)` + filler)
	until        = lazy.Regexp(`(?:^|[^\w-])(?:until|till|through|thru|up to and including)` + filler)
	before       = lazy.Regexp(`(?:^|\W)(?:before|by|no later than)` + filler)
	foreignUntil = lazy.Regexp(`(?:(?:^|[\s(*])(?:hasta|até|jusqu['’](?:au|à|en)|bis|fino a|đến|tới|hingga|sampai|до)|直到|截至|截止到?)` + filler)
	untilAfter   = lazy.Regexp(`^[\s*]*(?:之前|以前|前|为止|為止|まで|까지)`)
)

var (
	// pastWords show that a sentence tells history.
	pastWords = lexicon.SetOf("was were wasn weren had did didn been formerly previously originally historically ago ran took made wrote " +
		"kept held went came became began built sent got paid left lost broke knew could would " +
		"era eran fue fueron usábamos usamos estaba estuvo había foi foram eram usávamos estava tinha était étaient avait avons " +
		"war waren wurde wurden hatte hatten đã từng был была было были sudah telah dulu 曾 了 过 過 た 었 았")
	// dataWords show that a date bounds records or knowledge, not the rule.
	dataWords = lexicon.SetOf("dated historical cutoff knowledge training trained " +
		"range ranges covers covering spans contains timestamps example examples e sample say says " +
		"datos dados données daten liệu 据 據")
	// bounded matches a noun that the date after it bounds, as in "the data until".
	bounded = lazy.Regexp(`\b(?:data|datasets?|records|rows|entries|dates|logs|history|versions|events|transactions|results|reports) (?:up )?\w+` + filler)
	// sequels show that a sentence also says what holds afterwards.
	sequels = lexicon.SetOf("afterwards afterward thereafter then onward onwards después depois ensuite danach sau")
	// orders are the words with which an instruction opens.
	orders = lexicon.SetOf("do don dont never always avoid please no only use keep hold freeze pause stop skip ignore pin stay wait block " +
		"disable enable run send route deploy target prefer treat leave refrain postpone defer suspend allow ask require support " +
		"merge push commit release ship work focus call point set write add base branch get maintain continue limit restrict " +
		"finish complete migrate upgrade submit remove delete test build check notify tag mention assign")
	// states say, in the present, that something is in force.
	states = lexicon.SetOf("must should shall cannot can may frozen freeze moratorium embargo temporary temporarily paused blocked suspended " +
		"is are remain remains stays need needs requires goes disabled forbidden prohibited allowed locked pinned hold limits unavailable away leave vacation maintenance")
	foreignOrders = lazy.Regexp(`(?:^|[\s,(*])(?:no|não|ne|n['’]|nicht|keine?n?|non|không|đừng|hãy|phải|cấm|tạm|jangan|не|нельзя|` +
		`nunca|evit\pL+|us[ae]r?|utilis\pL+|debes?n?|devem?|doit|muss|müssen|bitte|dùng|gunakan|congelad\pL+|gelée?s?)[\s,]` +
		`|不要|不得|禁止|请|請|必须|必須|暂停|暫停|冻结|勿|ないで|しない|こと|ください|凍結|금지|마세요|하세요`)
	cueWords    = lexicon.SetOf("until till through thru up before by")
	auxiliaries = lexicon.SetOf("is are be am being remain remains stay stays keep get s re not all temporarily currently only")
)

// Deadlines returns the sentences of a text that limit themselves in time.
// A date that tells history, bounds data or stands in an example is none.
func (t *Text) Deadlines() (all []Deadline) {
	for s := range t.Sentences() {
		if len(s.Text) > longestDated || !MentionsYear(s.Text) || strings.HasPrefix(s.Text, "|") || !cueStems.In(s.Text) {
			continue
		}
		dates := findDates(s.Text)
		i := slices.IndexFunc(dates, func(d date) bool { return limitsSentence(s.Text, d) })
		if i < 0 || t.IsExample(s) {
			continue
		}
		near := t.Source[s.Start:min(s.Block.End, s.End+longestLabel)]
		next := lexicon.Words(near[len(s.Text):])
		goesOn := hasSequel(strings.ToLower(s.Text[dates[i].End:])) || hasSequel(strings.Join(next[:min(3, len(next))], " "))
		// A later date beside it is an extension, or the end of a range.
		last := slices.MaxFunc(append(findDates(near), dates[i]), func(a, b date) int { return a.lastDay.Compare(b.lastDay) })
		all = append(all, Deadline{Range{s.Start + dates[i].Start, s.Start + dates[i].End}, last.lastDay, s.Text, goesOn})
	}
	return all
}

// LastDay returns the latest day that a value such as "2025-01-15" can mean.
func LastDay(value string) (time.Time, bool) {
	if dates := findDates(value[:min(len(value), longestLabel)]); len(dates) == 1 {
		return dates[0].lastDay, true
	}
	return time.Time{}, false
}

func limitsSentence(sentence string, d date) bool {
	head, tail := strings.ToLower(sentence[:d.Start]), strings.ToLower(sentence[d.End:])
	all := lexicon.Words(head + " " + tail)
	switch {
	case isQuoted(head) || pastWords.HoldsAny(all):
		return false
	case ownLimit().MatchString(head):
		return true
	case dataWords.HoldsAny(all) || bounded().MatchString(head) || hasLooseParticiple(head):
		return false
	case until().MatchString(head) && len(lexicon.Words(until().ReplaceAllString(head, ""))) == 0:
		clause, _, _ := strings.Cut(tail, ";")
		return len(lexicon.Words(clause)) > 0 && !hasLooseParticiple(clause)
	case until().MatchString(head):
		return states.HoldsAny(all) || givesOrder(head) || givesOrder(tail)
	case before().MatchString(head):
		return dueOrder().MatchString(head)
	}
	return (foreignUntil().MatchString(head) || untilAfter().MatchString(tail)) && foreignOrders().MatchString(head+" "+tail)
}

func hasSequel(text string) bool {
	return sequels.HoldsAny(lexicon.Words(text)) || strings.Contains(text, "after that") || strings.Contains(text, "after this date")
}

// isQuoted says whether the text before a date leaves a quotation open, or a
// code span that holds more than the date.
func isQuoted(head string) bool {
	inCode := strings.Count(head, "`")%2 == 1 && !strings.HasSuffix(head, "`")
	return inCode || strings.Count(head, `"`)%2 == 1 || strings.Count(head, "“") > strings.Count(head, "”")
}

// hasLooseParticiple finds "we used it until" and "orders placed before" in the
// last clause, but lets "is paused until" and "use the shared runner until" pass.
func hasLooseParticiple(head string) bool {
	all := lexicon.Words(head[strings.LastIndexAny(head, ";:—")+1:])
	for i := 1; i < len(all); i++ {
		isPast := strings.HasSuffix(all[i], "ed") && !strings.HasSuffix(all[i], "eed") && len(all[i]) > 3
		isAdjective := articles[all[i-1]] || orders[all[0]] && i+1 < len(all) && !cueWords[all[i+1]]
		if isPast && !isAdjective && !auxiliaries[all[i-1]] && !states[all[i]] {
			return true
		}
	}
	return false
}

func givesOrder(text string) bool {
	clauses := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;:()—", r) })
	return slices.ContainsFunc(clauses, func(clause string) bool {
		all := lexicon.Words(clause)
		return len(all) > 0 && orders[all[0]]
	})
}

// dueOrder finds "must be done by" and "do not deploy before". With any other verb
// the date more often sorts things than limits the rule.
var dueOrder = lazy.Regexp(`(?:(?:must|should|needs? to|ha(?:s|ve) to) be (?:\w+ed|done)|(?:do not|don['’]t|never)\W+(?:deploy|merge|release|ship|publish|announce|upgrade|push)|` +
	`(?:^|: )\W*(?:finish|complete|migrate|ship))\b[^,;]{0,40}$`)

// shownWords introduce lines that are displayed or remembered, not followed.
var shownWords = lexicon.SetOf("example examples sample samples template good bad wrong messages history changelog log archive archived expired past")

// IsExample says whether a sentence is only shown: it is quoted, struck out, ticked
// off, or under a heading of examples or history.
func (t *Text) IsExample(s Sentence) bool {
	block := strings.ToLower(t.Source[max(s.Block.Start, s.Start-reach):s.End])
	if strings.Contains(block, "~~") || strings.HasPrefix(block, "[x]") || strings.IndexAny(s.Text, `"“`) == 0 {
		return true
	}
	for b := s.Block.Parent; b != nil; b = b.Parent {
		if shownWords.HoldsAny(lexicon.Words(t.Introduction(b))) {
			return true
		}
	}
	return false
}
