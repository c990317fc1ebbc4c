package main

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strings"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/hook"
	"agy-audit/policies/finding"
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
	scanned, broken := h.scanAsTheHook(ctx)
	own := h.sites(h.named, false)
	for i, shared := range h.sites(h.named, true) {
		installed := false
		if !h.project || shared.Path == own[i].Path {
			installed = h.describeSite(own[i], scanned)
		}
		if shared.Path != own[i].Path {
			installed = h.describeSite(shared, scanned) || installed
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

// scanAsTheHook has the settings that the hook would have here, so its error is the hook's too.
func (h *hookSetup) scanAsTheHook(ctx context.Context) (*audit.Result, error) {
	request := config.Request{Flags: h.flags, Scopes: []facts.Scope{facts.ScopeWorkspace, facts.ScopeGlobal}, WithoutRepoPolicies: true}
	target, err := h.engine.Open(".", request)
	if err != nil {
		return nil, err
	}
	target.Options.Agents, target.Options.SkipCommits = h.named, true
	return target.Audit(ctx)
}

// describeSite says nothing, and returns false, where the hook is not installed.
func (h *hookSetup) describeSite(site hook.Site, scanned *audit.Result) bool {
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
	off, fault := troubleOf(site, scanned)
	obstacle = cmp.Or(obstacle, off)
	h.sayWhole("%s: installed in %s", site.Name(), site.Shown)
	switch approval := site.Approval(entries); {
	case obstacle != "":
		h.sayBelow("It will not run: " + obstacle + ".")
	case approval+fault != "":
		h.sayBelow("It is set for " + strings.Join(events, " and ") + ". " + strings.TrimSpace(approval+" "+fault))
	default:
		h.sayBelow("It will run on " + strings.Join(events, " and ") + ".")
	}
	return true
}

// troubleOf says why the agent has the hook off, and what else in its file may stop it. scanned may be nil.
func troubleOf(site hook.Site, scanned *audit.Result) (off, fault string) {
	if scanned == nil {
		return "", ""
	}
	for _, found := range scanned.Inventory.Hooks {
		if found.Agent != site.ID || !hook.IsOurs(found.Command) || (found.Scope == facts.ScopeWorkspace) != (site.Project != "") {
			continue
		}
		off = cmp.Or(off, offReasons[found.Off], found.Off)
		for _, f := range scanned.Outcome.Active {
			if f.Path == found.Path && f.Severity == finding.Error && f.Story == "" {
				fault = cmp.Or(fault, "An error in the same file may stop it: "+f.Message)
			}
		}
	}
	return off, fault
}
