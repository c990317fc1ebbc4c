package scope

import (
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/lexicon"
	"agy-audit/scanner/internal/prose"
)

const projectNoun = `(?:project|repo|repository|codebase|code base|monorepo|app|application|service)`

var (
	// statement matches a sentence that opens by asserting something of the project at hand.
	statement = guarded(projectStems+" app service dépôt 저장소", `(?i)^\W*(?:(?:note|important|context|reminder)\W+|\pL+(?: \pL+){0,2}[*_]*[:!]\W+)?(?:`+
		`this `+projectNoun+`(?:(?:['’]s(?: \w+){1,3})|,[^,]{1,40},| \([^)]{1,40}\))? (?:is|was|has|are|does|doesn['’]t|[a-z]{2,}[^su\W]s)\b`+
		`|(?:the|all) \w+ in this `+projectNoun+` (?:is|are|needs?|uses?|requires?|runs?|lives?)\b`+
		`|(?:in|for) this `+projectNoun+`[,:]?\s`+
		`|(?:the|our|the current|the user['’]s) (?:project|repo|repository|codebase|monorepo)(?:['’]s(?: \w+){1,3})? `+
		`(?:uses|runs on|depends on|relies on|targets|is (?:an? |built |written |based |called |named |deployed |hosted |located |configured ))`+
		`|(?:trong |với )?(?:dự án|repo) này|(?:en |neste |nesse )?(?:este |esse )(?:proyecto|projeto|repositorio|repositório)|neste projeto`+
		`|(?:dans )?ce (?:projet|dépôt)|(?:in )?diese[sm] (?:projekt|repo)|(?:в )?это[тм] проект|proyek ini)`+
		`|^[\s*_]*在?(?:本|这个|這個|此|该)(?:项目|項目|專案|仓库)|^[\s*_]*(?:この|本)(?:プロジェクト|リポジトリ)|^[\s*_]*이 (?:프로젝트|저장소)`)
	// mention matches the same words anywhere. There they may mean whichever project is open.
	mention = guarded("this", `(?i)\b(?:in|for|of|to|by|from) this (?:[\w-]+ )?(?:repo|repository|monorepo)\b`)
	// projectHeading matches "Checks (Atlas repo)" and "Repository: atlas".
	projectHeading = lazy.Regexp(`\(([A-Z][\w-]+) (?:[Rr]epo|[Rr]epository|[Mm]onorepo)\)|^(?:Repo|Repository): ([\w-]+)$`)
	// hedge marks a sentence about whichever project is open.
	hedge = lazy.Regexp(`(?i)\b(?:may|might|if|whatever|whichever|means|refers|source of truth|precedence|priority|overrides?|wins?|authorit\w+)\b|\?`)

	workLog = guarded("ed rewrote", `^\W*(?:\d{4}-\d\d-\d\d\W+)?(?:(?:(?:Today|Yesterday),? )?(?:I|[Ww]e)(?: have|['’]ve)?(?: just| now| successfully)? `+
		`(?:fixed|implemented|refactored|migrated|resolved|debugged|finished|completed|deployed|rewrote|updated|added|removed|renamed) (?:the|an?|`+"`"+`)\W?`+
		`|(?:Fixed|Implemented|Refactored|Migrated|Resolved|Debugged|Finished|Completed|Deployed|Rewrote|Updated|Added|Removed|Renamed) (?:the |an? |`+"`"+`)`+
		`|Successfully \w+ed )`)
	// personal marks work on the person's own machine or on these rules, which is global by nature.
	personal = lazy.Regexp(`(?i)~/|\$HOME|/etc/|\b(?:my|alias|PATH|shell|dotfiles|machine|laptop|globally|global|rules?|section|this file|mcp|` +
		`zshrc|bashrc|editor|drivers?|you|your)\b|\?`)
)

// longestSentence is the size in bytes past which a sentence is data, not a tip.
const longestSentence = 2000

// wordingKind returns the kind of clue that a sentence's wording gives, or "".
func wordingKind(s prose.Sentence) (string, cues) {
	switch {
	case len(s.Text) > longestSentence:
	case s.Block.Kind == prose.Heading:
		if name := projectHeading().FindStringSubmatch(s.Text); name != nil && !isConventional(name[1]+name[2]) {
			return kindStatement, cues{}
		}
	case strings.HasPrefix(s.Text, "[") || strings.HasPrefix(s.Text, "|"): // a checklist or a table
	case statement.matches(s.Text):
		return kindStatement, cues{"hedged": hedge().MatchString(s.Text)}
	case mention.matches(s.Text):
		return kindMention, cues{"hedged": hedge().MatchString(s.Text), weakCue: true}
	case workLog.matches(s.Text):
		return kindWorkLog, cues{"personal": personal().MatchString(s.Text)}
	}
	return "", nil
}

// The words around a project's name that show it to be meant as a project, and not as a word or a tool.
var (
	nounAfter = lazy.Regexp(`^[*_'"` + "`" + `]* ?(?:(?:project|repo|repository|codebase|monorepo)\b|项目|項目|專案|仓库|プロジェクト|リポジトリ|프로젝트)`)
	// partAfter needs "the" before the name: "the billing service".
	partAfter = lazy.Regexp(`^[*_` + "`" + `]* (?:service|app|api|backend|frontend|database)\b`)
	// nounBefore is the order of most other languages.
	nounBefore = lazy.Regexp(`(?:\b(?:project|repo|repository)(?: called| named|:)|dự án|proyecto|projeto|projet|projekt|proyek|проекте?|项目)[ *_'"` + "`" + `]*$`)
	// A name of several words needs less.
	placeBefore    = lazy.Regexp(`(?:(?:^|\s)(?:in|inside|within|working on|project|repo|trong|ở|en|em|no|na|dans|im|di|в) (?:the )?|^\W*for |在 ?)[*_'"` + "`" + `]*$`)
	opensWithPlace = lazy.Regexp(`^\W*(?:in|when working (?:on|in)|trong|ở|en|no|na|dans|в) [*` + "`" + `]*$`)
	subjectOf      = lazy.Regexp(`^[*_'"` + "`" + `]*(?: (?:uses|runs on|deploys|is (?:built|written|deployed|hosted)|app|service|backend|frontend|database)\b| ?では)`)
	// pointer marks a sentence that says where a project is, or uses it as a model.
	pointer = lazy.Regexp(`(?i)~/|/home/|/Users/|[a-z]:\\|https?://|\b(?:like|such as|e\.g|similar|maintain\w*|author|own|my projects)\b`)
)

// projectNamedIn finds the one project that a sentence is about by its name.
// A sentence that names several is a list of the person's projects.
func (s *Subject) projectNamedIn(sentence prose.Sentence, projects []*project) (found *project, offset int) {
	text, named := s.lowered[sentence.Start:sentence.End], 0
	for _, p := range projects {
		at := indexOfName(text, p.name)
		if at < 0 || len(text) > longestSentence {
			continue
		}
		if s.meansProject(p.name, sentence.Block, text[:at], text[at+len(p.name):]) {
			found, offset, named = p, sentence.Start+at, named+1
		} else if isCompound(p.name) {
			named++
		}
	}
	if named != 1 {
		return nil, 0
	}
	return found, offset
}

func (s *Subject) meansProject(name string, block *prose.Block, before, after string) bool {
	if nounAfter().MatchString(after) {
		// "A billing project" is a kind of project, and "the billing project" is that one.
		return !slices.ContainsFunc([]string{"a ", "an ", "any "}, func(article string) bool { return strings.HasSuffix(" "+before, " "+article) })
	}
	switch {
	case nounBefore().MatchString(before):
		return true
	case s.isProcedure:
		return false
	case partAfter().MatchString(after) && strings.HasSuffix(" "+strings.TrimRight(before, "*_`"), " the "):
		return true
	case block.Kind == prose.Heading && len(lexicon.Words(before+after)) == 0:
		return true
	case !isCompound(name):
		return opensWithPlace().MatchString(before) && strings.HasPrefix(strings.TrimLeft(after, "`*"), ",")
	}
	return placeBefore().MatchString(before) || subjectOf().MatchString(after) || block.Kind == prose.Heading && !toolHeading().MatchString(before+after)
}

func isCompound(name string) bool { return strings.ContainsAny(name, "-_") }

var toolHeading = lazy.Regexp(`\b(?:us(?:e|ing|age)|tools?|cli|mcp|skills?|plugins?|with)\b`)

// indexOfName finds a name that stands alone: not inside a word, a path or a host name.
func indexOfName(text, name string) int {
	joins := func(c byte) bool {
		return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || strings.IndexByte(`-_/\@`, c) >= 0
	}
	for from := 0; ; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			return -1
		}
		start, end := from+i, from+i+len(name)
		after := strings.TrimPrefix(text[end:], ".")
		if (start == 0 || !joins(text[start-1]) && text[start-1] != '.') && (after == "" || !joins(after[0])) {
			return start
		}
		from = end
	}
}

// asciiLower keeps every offset, which strings.ToLower does not.
func asciiLower(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}
