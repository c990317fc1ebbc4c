package formats

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/shell"
)

const skillFile = "SKILL.md"

var (
	// searches read a file without giving the model its instructions.
	searches = []string{"grep", "rg", "grepsearch", "searchfilecontent", "viewfileoutline"}
	// pagers do give them.
	pagers = []string{"cat", "head", "nl", "less", "more", "bat", "sed", "type", "Get-Content"}
)

func holds(record []byte, mark string) bool { return bytes.Contains(record, []byte(mark)) }

// mayUseSkill spares nearly every record the parsing of its tools. The names of the skill tools all end alike.
func mayUseSkill(record []byte) bool { return holds(record, skillFile) || holds(record, `kill"`) }

// skillActs returns what the tools in a record did with skills. A listing names them too, but is no tool's call.
func skillActs(record []byte, tools func([]byte) []history.ToolEvent) []history.Act {
	if !mayUseSkill(record) {
		return nil
	}
	return skillActsOf(tools(record))
}

func skillActsOf(events []history.ToolEvent) (acts []history.Act) {
	for _, e := range events {
		kind, files := history.SkillRead, e.Paths
		switch {
		case e.Skill != "":
			acts = append(acts, history.Act{Kind: history.SkillCalled, Skill: e.Skill, ID: e.CallID})
		case e.Command != "":
			files = pagedFiles(e)
		case e.Kind == history.ToolWrite:
			kind = history.SkillWritten
		case e.Kind != history.ToolRead || slices.Contains(searches, plainName(e.Name)):
			continue
		}
		for _, file := range files {
			if path.Base(file) == skillFile {
				acts = append(acts, history.Act{Kind: kind, Path: file, ID: e.CallID})
			}
		}
	}
	return acts
}

// pagedFiles returns the files that a command shows, whatever else it does.
func pagedFiles(e history.ToolEvent) (files []string) {
	commands, _ := shell.Commands(e.Command) // one that does not parse shows none
	folder := ""
	for _, c := range commands {
		program, operands := path.Base(c.Words[0].Text), operandsOf(c)
		inPlace := slices.ContainsFunc(c.Words, func(word shell.Word) bool { return strings.HasPrefix(word.Text, "-i") })
		if program == "cd" && len(operands) == 1 {
			folder = joinPath(folder, operands[0])
		}
		if !slices.Contains(pagers, program) || inPlace {
			continue
		}
		for _, operand := range operands {
			file := joinPath(folder, operand)
			// The event's own paths also know the folder that the command started in.
			if i := slices.IndexFunc(e.Paths, func(whole string) bool { return strings.HasSuffix(whole, "/"+file) }); i >= 0 {
				file = e.Paths[i]
			}
			files = append(files, file)
		}
	}
	return files
}

// typedSkill takes a prompt such as "/deploy to staging" for a use. Most such names turn out to be no skill's.
func typedSkill(prompt string) []history.Act {
	const longestName = 200
	prompt = strings.TrimSpace(prompt)
	if !strings.HasPrefix(prompt, "/") && !strings.HasPrefix(prompt, "$") {
		return nil
	}
	command := strings.Fields(prompt[:min(len(prompt), longestName)])[0]
	return []history.Act{{Kind: history.SkillTyped, Skill: strings.Clone(command[1:])}}
}
