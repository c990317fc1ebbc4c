package scope

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/prose"
	"agy-audit/scanner/internal/references"
)

var (
	codeSpan = lazy.Regexp("`[^`\n]+`")
	// identifier matches a name of several words, in camel or snake case.
	identifier = lazy.Regexp(`^[A-Za-z][a-z0-9]*(?:(?:[A-Z][a-z0-9]+)+|[A-Z]*(?:_[A-Za-z0-9]+)+)$`)
	// savedDetail matches a camel-case name, or a folder in someone's home.
	savedDetail = lazy.Regexp(`\b[a-z]{2,}(?:[A-Z][a-z0-9]+)+\b|(?:/home|/Users|[A-Z]:\\Users)[/\\][\w.-]+[/\\]\w[\w./\\-]*\w`)
)

// span is the text of a code span, or a detail of a saved memory, with its offset in the source.
type span struct {
	text  string
	start int
}

// findSpans notes the code spans of a sentence. What an agent saved as a memory is mostly about the work at hand, so there a bare detail counts.
func (s *Subject) findSpans(sentence prose.Sentence) {
	if strings.Contains(sentence.Text, "`") {
		for _, at := range codeSpan().FindAllStringIndex(sentence.Text, -1) {
			s.spans = append(s.spans, span{strings.TrimSuffix(sentence.Text[at[0]+1:at[1]-1], "()"), sentence.Start + at[0] + 1})
		}
	}
	if !s.isSavedMemory(sentence.Block) {
		return
	}
	if at := savedDetail().FindStringIndex(sentence.Text); at != nil && !isConventional(sentence.Text[at[0]:at[1]]) {
		detail := span{sentence.Text[at[0]:at[1]], sentence.Start + at[0]}
		if !slices.Contains(s.spans, detail) {
			s.spans = append(s.spans, detail)
		}
		s.worded = s.add(s.worded, Clue{Kind: kindSavedDetail, Offset: detail.start, Words: detail.text}, s.cuesAround(detail, true))
	}
}

func (s *Subject) isSavedMemory(block *prose.Block) bool {
	section := block.Section()
	return section != nil && strings.HasSuffix(s.text.Of(section), "Added Memories")
}

func (s *Subject) cuesAround(at span, weak bool) cues {
	block := s.text.BlockAt(at.start)
	before := s.text.Source[max(block.Start, at.start-reach):at.start]
	return cues{"example": showsAPath.matches(before) || instance.matches(before), "framework": s.isAboutFramework(block, before), weakCue: weak}
}

var instance = guarded("e.g like such example case prefix style", `(?i)\be\.g\b|\blike\b|\bsuch as\b|example|\b\w*case\b|\bprefix|\bstyle\b`)

// addIdentifiers adds the names that one project declares and no other holds, and those that are built on a project's name.
func (s *Subject) addIdentifiers(clues []Clue, projects *Projects) []Clue {
	var names []string
	for _, at := range s.spans {
		if len(at.text) >= shortestIdentifier && identifier().MatchString(at.text) && !isConventional(at.text) {
			names = append(names, at.text)
		}
	}
	declarers, complete := projects.declaring(names)
	for _, at := range s.spans {
		owner := projects.namedIn(at.text)
		if p := declarers[at.text]; p != nil {
			// A name of two words, such as formatDate, may be a habit that only one project has shown so far.
			weak := !complete || owner != p && len(wordsOf(at.text)) < 3
			clues = s.add(clues, Clue{Kind: kindIdentifier, Offset: at.start, Words: at.text, Project: p.root}, s.cuesAround(at, weak))
		} else if owner != nil {
			clues = s.add(clues, Clue{Kind: kindPartOfName, Offset: at.start, Words: at.text, Project: owner.root}, s.cuesAround(at, true))
		}
	}
	return clues
}

const shortestIdentifier = 8

// namedIn returns the one project on whose name a longer one is built, as kiln-dev is on kiln. The way to a project is no such name.
func (p *Projects) namedIn(text string) (found *project) {
	for _, project := range p.all {
		if len(project.name) < 4 || !strings.Contains(asciiLower(text), project.name[:3]) || indexOfName(strings.ReplaceAll(asciiLower(text), "/", " "), project.name) >= 0 {
			continue
		}
		if strings.Contains(" "+strings.Join(wordsOf(text), " ")+" ", " "+strings.Join(wordsOf(project.name), " ")+" ") {
			if found != nil {
				return nil
			}
			found = project
		}
	}
	return found
}

// These bound the search of the projects' source code for one text.
const mostSearchedBytes, mostSearchedFiles, mostIdentifiers = 16 << 20, 4000, 50

// declaring returns, for each name, the project that declares it, if no other holds it. complete is false if some code was not searched.
func (p *Projects) declaring(names []string) (declarers map[string]*project, complete bool) {
	if len(names) == 0 {
		return nil, true
	}
	names = names[:min(len(names), mostIdentifiers)]
	found, files, bytes := sightings{declarers: map[string]*project{}, holders: map[string]*project{}}, 0, 0
	for _, project := range p.all {
		for _, file := range project.code() {
			if files++; files > mostSearchedFiles || bytes > mostSearchedBytes {
				return found.declarers, false
			}
			data, _ := p.places.Source.ReadFile(file) // a file that cannot be read proves nothing
			source := string(data)
			bytes += len(source)
			for _, name := range names {
				found.note(name, source, project)
			}
		}
	}
	return found.declarers, true
}

// sightings hold, by name, the first project that has it, and that project again if it declares it and no other has it.
type sightings struct{ holders, declarers map[string]*project }

// note must see all the files of one project before the next project's.
func (s sightings) note(name, source string, in *project) {
	held, declared := references.Symbol(source, name)
	if !held {
		return
	}
	if s.holders[name] = cmp.Or(s.holders[name], in); s.holders[name] != in {
		delete(s.declarers, name)
	} else if declared {
		s.declarers[name] = in
	}
}

// codeOf lists the source files of a project, outside its dependencies.
func (p *Projects) codeOf(root string) (files []string) {
	tree, err := p.places.Source.ListTree(context.Background(), root, func(dir string) bool { return toolFolders[path.Base(dir)] })
	if err != nil {
		return nil
	}
	for _, name := range tree.Files {
		if references.IsCode(name) {
			files = append(files, root+"/"+name)
		}
	}
	return files
}
