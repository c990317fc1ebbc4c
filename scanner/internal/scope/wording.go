package scope

import (
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/prose"
)

// frameworks each prescribe a layout, so a path in a tip about one of them is no single project's.
const frameworks = `(?:android|angular|astro|django|expo|fastapi|flask|flutter|laravel|nest\.?js|next\.?js|nuxt|phoenix|rails|react|remix|` +
	`shadcn|spring|svelte(?:kit)?|symfony|tanstack|tauri|vue)\b`

const projectNoun = `(?:project|repo|repository|codebase|code base|monorepo|app|application|service)`

var (
	everyProject = lazy.Regexp(`(?i)\b(?:every|each|all|any|new|most|across)(?: of)?(?: my| the)?(?: [\w.+#-]+)? (?:projects?|repos?|repositor(?:y|ies)|codebases?|workspaces?)\b|` +
		`\b(?:my|in|for) [\w.+#-]* ?(?:projects|repos|repositories)\b|\bper[- ](?:project|repo)|\bconventionally\b|\bby convention\b|\bscaffolding\b|` +
		`\bor (?:any other|other|similar)\b|^\W*(?:for|in|with|when using) (?:an? |my )?` + frameworks + `|` +
		`(?:mọi|mỗi|các) (?:dự án|repo)|(?:cada|todos? os|todos los|todo|cualquier|qualquer) (?:proyecto|projeto|repo)|(?:chaque|tous les) projet|` +
		`(?:jede[ms]?|allen?) projekt|(?:каждом|всех|любом) проект|(?:所有|每个|每個|任何|新)的?(?:项目|項目|專案|仓库)|(?:全|すべての|全ての|各)プロジェクト|모든 프로젝트`)

	framework = lazy.Regexp(`(?i)\b` + frameworks)

	// showsAPath matches what leads to a path that is only a sample: talk of naming, or a quoted sentence.
	showsAPath = lazy.Regexp(`(?i)\b(?:paths|(?:file)?names|naming|mirrors?)\b|^[^"]*"\pL[^"]* [^"]*$`)

	// statement matches a sentence that opens by asserting something of the project at hand.
	statement = lazy.Regexp(`(?i)^\W*(?:(?:note|important|context|reminder)\W+)?(?:` +
		`this ` + projectNoun + `(?:(?:['’]s(?: \w+){1,3})|,[^,]{1,40},| \([^)]{1,40}\))? (?:is|was|has|are|does|doesn['’]t|[a-z]{2,}[^su\W]s)\b` +
		`|(?:the|all) \w+ in this ` + projectNoun + ` (?:is|are|needs?|uses?|requires?|runs?|lives?)\b` +
		`|(?:in|for) this ` + projectNoun + `[,:]?\s` +
		`|(?:the|our|the current|the user['’]s) (?:project|repo|repository|codebase|monorepo)(?:['’]s(?: \w+){1,3})? ` +
		`(?:uses|runs on|depends on|relies on|targets|is (?:an? |built |written |based |called |named |deployed |hosted |located |configured ))` +
		`|(?:trong |với )?(?:dự án|repo) này|(?:en |neste |nesse )?(?:este |esse )(?:proyecto|projeto|repositorio|repositório)|neste projeto` +
		`|(?:dans )?ce (?:projet|dépôt)|(?:in )?diese[sm] (?:projekt|repo)|(?:в )?это[тм] проект|proyek ini)` +
		`|^[\s*_]*在?(?:本|这个|這個|此|该)(?:项目|項目|專案|仓库)|^[\s*_]*(?:この|本)(?:プロジェクト|リポジトリ)|^[\s*_]*이 (?:프로젝트|저장소)`)
	// afterFailure matches "if the tests fail, run", whose condition is not that the thing is there.
	afterFailure = lazy.Regexp(`(?i)\bif\b[^\n.,]*\b(?:fails?|breaks?|hangs?|changes?|errors?|touch|edit|add|see|stuck|empty|stale)\b[^\n.,]*,[^\n.]*$`)
	// projectHeading matches "Checks (Atlas repo)" and "Repository: atlas".
	projectHeading = lazy.Regexp(`\(([A-Z][\w-]+) (?:[Rr]epo|[Rr]epository|[Mm]onorepo)\)|^(?:Repo|Repository): ([\w-]+)$`)
	// hedge marks a sentence about whichever project is open.
	hedge = lazy.Regexp(`(?i)\b(?:may|might|if|whatever|whichever|means|refers|source of truth|precedence|priority|overrides?|wins?|authorit\w+)\b|\?`)

	workLog = lazy.Regexp(`^\W*(?:\d{4}-\d\d-\d\d\W+)?(?:(?:(?:Today|Yesterday),? )?(?:I|[Ww]e)(?: have|['’]ve)?(?: just| now| successfully)? ` +
		`(?:fixed|implemented|refactored|migrated|resolved|debugged|finished|completed|deployed|rewrote|updated|added|removed|renamed) (?:the|an?|` + "`" + `)\W?` +
		`|(?:Fixed|Implemented|Refactored|Migrated|Resolved|Debugged|Finished|Completed|Deployed|Rewrote|Updated|Added|Removed|Renamed) (?:the |an? |` + "`" + `)` +
		`|Successfully \w+ed )`)
	// personal marks work on the person's own machine or on these rules, which is global by nature.
	personal = lazy.Regexp(`(?i)~/|\$HOME|/etc/|\b(?:my|alias|PATH|shell|dotfiles|machine|laptop|globally|global|rules?|section|this file|mcp|` +
		`zshrc|bashrc|editor|drivers?|you|your)\b|\?`)
)

// wordingKind returns the kind of clue that a sentence's wording gives, or "".
func wordingKind(s prose.Sentence) string {
	switch {
	case s.Block.Kind == prose.Heading:
		if name := projectHeading().FindStringSubmatch(s.Text); name != nil && !isConventional(name[1]+name[2]) {
			return kindStatement
		}
	case strings.HasPrefix(s.Text, "[") || strings.HasPrefix(s.Text, "|"): // a checklist or a table
	case statement().MatchString(s.Text) && !hedge().MatchString(s.Text):
		return kindStatement
	case workLog().MatchString(s.Text) && !personal().MatchString(s.Text):
		return kindWorkLog
	}
	return ""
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
func (f *clueFinder) projectNamedIn(s prose.Sentence) (found *project, offset int, ok bool) {
	text := asciiLower(s.Text)
	named := 0
	for _, p := range f.projects.all {
		at := indexOfName(text, p.name)
		if at < 0 || isConventional(p.name) {
			continue
		}
		if f.meansProject(p.name, s, text[:at], text[at+len(p.name):]) {
			found, offset, named = p, s.Start+at, named+1
		} else if isCompound(p.name) {
			named++
		}
	}
	return found, offset, found != nil && named == 1 && !pointer().MatchString(s.Text)
}

func (f *clueFinder) meansProject(name string, s prose.Sentence, before, after string) bool {
	if nounAfter().MatchString(after) {
		// "A billing project" is a kind of project, and "the billing project" is that one.
		return !slices.ContainsFunc([]string{"a ", "an ", "any "}, func(article string) bool { return strings.HasSuffix(" "+before, " "+article) })
	}
	switch {
	case nounBefore().MatchString(before):
		return true
	case f.IsProcedure:
		return false
	case partAfter().MatchString(after) && strings.HasSuffix(" "+strings.TrimRight(before, "*_`"), " the "):
		return true
	case s.Block.Kind == prose.Heading && len(prose.Words(before+after)) == 0:
		return true
	case !isCompound(name):
		return opensWithPlace().MatchString(before) && strings.HasPrefix(strings.TrimLeft(after, "`*"), ",")
	}
	return placeBefore().MatchString(before) || subjectOf().MatchString(after) || s.Block.Kind == prose.Heading && !toolHeading().MatchString(before+after)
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
