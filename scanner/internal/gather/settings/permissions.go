package settings

import (
	"cmp"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/configfile"
	"agy-audit/scanner/internal/registry"
)

// decisions are the agents' words for ours.
var decisions = map[string]string{"": "allow", "forbidden": "deny", "prompt": "ask", "ask_user": "ask"}

func (r *reader) addPermissions(node *configfile.Node) {
	switch r.section.Holds {
	case registry.RuleLists:
		if r.expect(node, configfile.Object, "permissions", "") {
			for _, decision := range []string{"allow", "ask", "deny"} {
				r.addRules(node.Get(decision), decision, "")
			}
		}
	case registry.Allowed:
		r.addRules(node, "allow", "")
	case registry.Denied:
		r.addRules(node, "deny", "")
	case registry.AllowedCommands:
		r.addRules(node, "allow", node.Key)
	case registry.DeniedCommands:
		r.addRules(node, "deny", node.Key)
	case registry.RuleTables:
		for _, table := range node.Items() {
			r.addRuleTable(table, node.Key)
		}
	}
}

// addRules reads a list of rules, which with a tool are that tool's targets.
func (r *reader) addRules(list *configfile.Node, decision, tool string) {
	items := list.Items()
	switch {
	case list == nil:
	case r.place.Syntax == registry.Frontmatter && list.Is(configfile.String):
		for _, rule := range splitRules(list.Text) {
			r.addRule(list, parseRule(rule, decision), false)
		}
	case r.expect(list, configfile.List, "permissions", ""):
		for _, item := range slices.DeleteFunc(items, func(n *configfile.Node) bool { return n.String() == "" }) {
			if tool == "" {
				r.addRule(item, parseRule(item.Text, decision), false)
			} else {
				r.addRule(item, facts.Permission{Decision: decision, Rule: item.Text, Tool: tool, Target: item.Text}, false)
			}
		}
	}
}

// parseRule splits "Tool(target)". A rule of any other form is all tool.
func parseRule(rule, decision string) facts.Permission {
	permission := facts.Permission{Decision: decision, Rule: rule, Tool: rule}
	if tool, rest, ok := strings.Cut(rule, "("); ok && strings.HasSuffix(rest, ")") && rest != ")" {
		permission.Tool, permission.Target = tool, rest[:len(rest)-1]
	}
	return permission
}

// splitRules cuts at the commas and spaces that are outside parentheses.
func splitRules(text string) (rules []string) {
	depth, start := 0, 0
	for i, c := range text + "," {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case i == len(text) || depth <= 0 && strings.ContainsRune(", \n", c):
			if rule := strings.Trim(text[start:i], `[]"'`); rule != "" {
				rules = append(rules, rule)
			}
			start = i + 1
		}
	}
	return rules
}

// addRuleTable reads a rule that is an object, and writes it as the others are written.
func (r *reader) addRuleTable(table *configfile.Node, name string) {
	written := table.Get("decision").String()
	var words []string
	for _, word := range table.Get("pattern").Items() {
		words = append(words, cmp.Or(strings.Join(word.Strings(), "|"), "?"))
	}
	targets := slices.Concat(table.Get("commandPrefix").Strings(), table.Get("commandRegex").Strings(), table.Get("argsPattern").Strings())
	if targets == nil {
		targets = []string{strings.Join(words, " ")}
	}
	tools := table.Get("toolName").Strings()
	if server := table.Get("mcpName").String(); server != "" {
		tools = []string{"mcp_" + server + "_" + cmp.Or(strings.Join(tools, "|"), "*")}
	} else if tools == nil {
		tools = []string{name}
	}
	// A rule that holds only in some modes, or whose pattern is computed, is not known to be a blanket one.
	narrowed := table.Get("modes") != nil && !slices.Contains(table.Get("modes").Strings(), "default") || tools[0] == name && words == nil
	for _, tool := range tools {
		for _, target := range targets {
			rule := strings.TrimSuffix(tool+"("+target+")", "()")
			r.addRule(table, facts.Permission{Decision: cmp.Or(decisions[written], written), Rule: rule, Tool: tool, Target: target, Written: written}, narrowed)
		}
	}
}

func (r *reader) addRule(node *configfile.Node, rule facts.Permission, narrowed bool) {
	var ok bool
	if rule.Declared, ok = r.declare(node, "permission", false); !ok {
		return
	}
	if rule.Decision == "allow" && !narrowed {
		rule.Grants, rule.Through = grantOf(r.agent.Config, rule)
	}
	if masked := r.Redact(rule.Rule); masked != rule.Rule {
		parts := parseRule(masked, "")
		rule.Rule, rule.Tool, rule.Target = masked, parts.Tool, parts.Target
	}
	if r.Permissions = append(r.Permissions, rule); rule.Grants != "" {
		r.addAutoRun(rule.Declared, facts.AutoRun{Kind: "approval", Name: rule.Rule, Grants: rule.Grants})
	}
}

// grantOf says what a rule allows if that is a blanket approval, and the program through which, if it names one.
func grantOf(config registry.Config, rule facts.Permission) (grants, through string) {
	if !slices.Contains(config.ShellTools, rule.Tool) {
		return config.Blankets[rule.Rule], ""
	}
	target := strings.TrimPrefix(rule.Target, "regex:")
	prefix := strings.TrimRight(target, "*:. ")
	words := strings.Fields(prefix)
	switch {
	case len(words) == 0 && (target == "" || strings.Contains(target, "*")):
		return "run any command", ""
	case len(words) == 0, config.ExactRules && !strings.HasSuffix(target, "*"):
	case runsAnything(words):
		return "run any code through " + programName(words[0]), programName(words[0])
	}
	return "", ""
}
