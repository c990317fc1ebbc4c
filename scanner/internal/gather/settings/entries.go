package settings

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/configfile"
	"agy-audit/scanner/internal/registry"
)

func (r *reader) addNamedHooks(node *configfile.Node) {
	if r.place.Syntax == registry.Frontmatter && !node.Is(configfile.Object) {
		return // a subagent may list the names of hooks
	}
	if r.isMisplaced() && slices.ContainsFunc(node.Items(), func(n *configfile.Node) bool { return n.Is(configfile.List) }) {
		r.addHooks(node, "", false) // where the agent does not look, hooks are as likely to be in another agent's form
		return
	}
	for _, hook := range node.Items() {
		enabled := hook.Get("enabled")
		if enabled != nil {
			r.expect(enabled, configfile.Boolean, "hooks", "")
		}
		r.addHooks(hook, hook.Key, enabled != nil && enabled.Text == "false")
	}
}

func (r *reader) addHooks(events *configfile.Node, name string, disabled bool) {
	if !r.expect(events, configfile.Object, "hooks", "") {
		return
	}
	for _, event := range events.Items() {
		r.addEvent(event, name, disabled)
	}
}

func (r *reader) addEvent(event *configfile.Node, name string, disabled bool) {
	if !r.expect(event, configfile.List, "hooks", event.Key) {
		return
	}
	hook := facts.Hook{Name: name, Event: event.Key, EventLine: r.line(event)}
	for _, item := range event.Items() {
		switch handlers := item.Get("hooks"); {
		case !r.expect(item, configfile.Object, "hooks", event.Key):
		case handlers == nil:
			r.addHook(hook, item, nil, disabled)
		case r.expect(handlers, configfile.List, "hooks", event.Key):
			for _, handler := range handlers.Items() {
				r.addHook(hook, handler, item, disabled)
			}
		}
	}
}

func (r *reader) addHook(hook facts.Hook, handler, group *configfile.Node, disabled bool) {
	var ok bool
	if !r.expect(handler, configfile.Object, "hooks", hook.Event) {
		return
	}
	if hook.Declared, ok = r.declare(handler, "hook", disabled || r.off.hooks); !ok {
		return
	}
	hook.Fields, hook.Matcher = r.fields(handler), cmp.Or(group.Get("matcher"), handler.Get("matcher")).String()
	if group != nil {
		hook.Group = r.fields(group)
	}
	// One handler can have a command for each system, and each of them runs somewhere.
	var lines []*configfile.Node
	for _, key := range []string{"command", "bash", "linux", "osx", "powershell", "windows", "commandWindows"} {
		if handler.Get(key).String() != "" {
			lines = append(lines, handler.Get(key))
		}
	}
	for i, line := range lines {
		launch, text := r.launch(line.Text, handler.Get("args"), true, handler.Get("cwd") == nil)
		if i == 0 {
			hook.Line, hook.Launch = r.line(line), launch
			hook.Exits, hook.Says = answersOf(text)
		}
		r.addAutoRun(hook.Declared, facts.AutoRun{Line: r.line(line), Kind: "hook", Name: hook.Event, Launch: launch}, hook.Matcher)
	}
	if url := handler.Get("url").String(); url != "" {
		r.addAutoRun(hook.Declared, facts.AutoRun{Kind: "hook", Name: hook.Event, URL: r.Redact(url)}, hook.Matcher)
	}
	r.Hooks = append(r.Hooks, hook)
}

func (r *reader) addServers(servers *configfile.Node) {
	if r.place.Syntax == registry.Frontmatter && servers.Is(configfile.List) {
		for _, item := range servers.Items() { // a name, a server with its name inside, or servers by name
			if name := item.Get("name").String(); name != "" {
				r.addServer(name, item)
			} else if item.Is(configfile.Object) {
				r.addServers(item)
			}
		}
		return
	}
	if !r.expect(servers, configfile.Object, "servers", "") {
		return
	}
	for _, server := range servers.Items() {
		if servers.Parent() == nil && !server.Is(configfile.Object) {
			continue // beside servers at a file's top stand "$schema" and its like
		}
		if r.expect(server, configfile.Object, "servers", "") {
			r.addServer(server.Key, server)
		}
	}
}

var variable = lazy.Regexp(`\$\{([^{}]+)\}`)

func (r *reader) addServer(name string, node *configfile.Node) {
	disabled := r.off.servers[name] && r.plugin == ""
	eachSwitch(node, r.agent.Config.Off.Entry, func(_ *configfile.Node, isOff bool) { disabled = disabled || isOff })
	declared, ok := r.declare(node, "server", disabled)
	if !ok {
		return
	}
	server := facts.Server{Declared: declared, Name: name, Fields: r.fields(node)}
	server.URL = r.Redact(cmp.Or(node.Get("serverUrl").String(), node.Get("url").String(), node.Get("httpUrl").String()))
	run := facts.AutoRun{Kind: "server", Name: name, URL: server.URL}
	if command := node.Get("command"); command.String() != "" {
		server.Launch, _ = r.launch(command.Text, node.Get("args"), false, false)
		run.Launch = server.Launch
	}
	var environment []string
	for _, field := range node.Items() {
		if slices.Contains([]string{"env", "headers", "http_headers"}, field.Key) {
			r.parts[field] = "server-credential"
		}
		for value := range field.All() {
			server.Variables = append(server.Variables, r.variablesIn(value, field.Key)...)
			if value.Parent().Key == "env" {
				environment = append(environment, value.Key+"="+value.Text)
			}
		}
	}
	if slices.Sort(environment); run.Command != "" || run.URL != "" {
		r.addAutoRun(declared, run, environment...) // a variable such as NODE_OPTIONS changes what runs
	}
	r.Servers = append(r.Servers, server)
}

func (r *reader) variablesIn(value *configfile.Node, field string) (found []facts.Variable) {
	if strings.Contains(value.Text, "${") {
		for _, match := range variable().FindAllStringSubmatch(value.Text, 20) {
			found = append(found, facts.Variable{Name: match[1], Field: field, Line: r.line(value)})
		}
	}
	return found
}

func (r *reader) addSwitch(node *configfile.Node) {
	declared, ok := r.declare(node, "", false)
	if !ok || node.Text == "" {
		return
	}
	setting := facts.Switch{Declared: declared, Key: node.Path(), Value: r.Redact(node.Text), Grants: r.agent.Config.Blankets[r.section.Key+"="+node.Text]}
	if r.Switches = append(r.Switches, setting); setting.Grants != "" {
		r.addAutoRun(declared, facts.AutoRun{Kind: "approval", Name: setting.Key + ": " + setting.Value, Grants: setting.Grants})
	}
}

func (r *reader) addHelper(node *configfile.Node) {
	declared, ok := r.declare(node, "hook", false)
	if !ok || len(node.Strings()) == 0 {
		return
	}
	run := facts.AutoRun{Kind: "helper", Name: node.Path()}
	if node.Is(configfile.List) {
		run.Launch = r.redacted(launchOfWords(node.Strings()))
	} else {
		run.Launch, _ = r.launch(node.Text, nil, true, false)
	}
	r.addAutoRun(declared, run)
}

// addAutoRun lists an entry unless it is off. more is what else tells it from others.
func (r *reader) addAutoRun(d facts.Declared, run facts.AutoRun, more ...string) {
	if d.Off != "" {
		return
	}
	run.Agent, run.AgentName, run.Path, run.Scope, run.Plugin = d.Agent, r.agent.Name, d.Path, d.Scope, d.Plugin
	run.Line, run.Here = cmp.Or(run.Line, d.Line), r.holdsHere(r.file)
	if role := r.place.Role; role == registry.SubagentFile || role == registry.SkillFile {
		run.Within = string(role)
	}
	// All of these are masked, so the digest tests no guess at a secret.
	identity := append([]string{d.Agent, string(d.Scope), run.Within, run.Kind, run.Name, run.Command, run.URL}, more...)
	digest := sha256.Sum256([]byte(strings.Join(identity, "\x00")))
	run.Key = hex.EncodeToString(digest[:6])
	r.AutoRuns = append(r.AutoRuns, run)
}
