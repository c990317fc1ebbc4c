package main

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strings"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/hook"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// offReasons word facts.Declared.Off.
var offReasons = map[string]string{
	"disabled":  "the agent's settings switch it off",
	"untrusted": "you have marked this project as untrusted",
	"unparsed":  `the agent cannot read the file, as "agy-audit scan" shows`,
}

func (h *hookSetup) status(ctx context.Context) error {
	declared, broken := h.declaredHooks(ctx)
	own := h.sites(h.named, false)
	for i, shared := range h.sites(h.named, true) {
		installed := false
		if !h.project || shared.Path == own[i].Path {
			installed = h.describeSite(own[i], declared)
		}
		if shared.Path != own[i].Path {
			installed = h.describeSite(shared, declared) || installed
		}
		if !installed {
			h.sayWhole("%s: not installed", shared.Name())
		}
	}
	if broken != nil {
		h.say("The hook lets through what it cannot check, and a scan here fails: %s", scanner.Redact(broken.Error()))
	}
	return nil
}

// declaredHooks scans with the settings that the hook would have here, so its error is the hook's too.
func (h *hookSetup) declaredHooks(ctx context.Context) ([]facts.Hook, error) {
	request := config.Request{Flags: h.flags, Scopes: []facts.Scope{facts.ScopeWorkspace, facts.ScopeGlobal}, WithoutRepoPolicies: true}
	target, err := h.app.engine.Open(".", request)
	if err != nil {
		return nil, err
	}
	target.Options.Agents, target.Options.SkipCommits = h.named, true
	result, err := target.Audit(ctx)
	if err != nil {
		return nil, err
	}
	return result.Inventory.Hooks, nil
}

// describeSite says nothing, and returns false, where the hook is not installed.
func (h *hookSetup) describeSite(site hook.Site, declared []facts.Hook) bool {
	entries, err := site.Entries()
	if err != nil {
		h.sayWhole("%s: no hook in %s will run", site.Name(), site.Shown)
		h.sayBelow(strings.ToUpper(err.Error()[:1]) + err.Error()[1:] + ".")
		return true
	}
	if len(entries) == 0 {
		return false
	}
	var events []string
	obstacle := ""
	for _, entry := range entries {
		if slices.Contains(hookEvents, string(entry.Event)) {
			events = append(events, "each "+string(entry.Event))
		}
		if _, err := exec.LookPath(entry.Program); err != nil {
			obstacle = entry.Program + ` is not there. Run "agy-audit hook install" again`
		}
	}
	for _, found := range declared {
		if found.Agent == site.ID && found.Off != "" && hook.IsOurs(found.Command) && (found.Scope == facts.ScopeWorkspace) == (site.Project != "") {
			obstacle = cmp.Or(obstacle, offReasons[found.Off], found.Off)
		}
	}
	h.sayWhole("%s: installed in %s", site.Name(), site.Shown)
	switch approval := site.Approval(entries); {
	case obstacle != "":
		h.sayBelow("It will not run: " + obstacle + ".")
	case approval != "":
		h.sayBelow("It is set for " + strings.Join(events, " and ") + ". " + approval)
	default:
		h.sayBelow("It will run on " + strings.Join(events, " and ") + ".")
	}
	return true
}
