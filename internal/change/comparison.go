// Package change compares two audits of one repository: before a change, and after it.
package change

import "agy-audit/policies/finding"

// Comparison is what a change does. Its JSON form is that of the report, which counts Fixed.
type Comparison struct {
	// Base is the abbreviated ID of the commit before the change. It is empty for drafts.
	Base string `json:"base"`
	// Fixed are the findings that are gone, as they read before.
	Fixed []finding.Finding `json:"fixed_findings"`
	// Contexts are those that changed.
	Contexts []Context `json:"contexts"`
	Renamed  Renames   `json:"renamed,omitempty"`
	// Commands are those that newly run by themselves.
	Commands []Command `json:"newly_running,omitempty"`
	// Loosened says, a sentence each, how the change weakens the check itself.
	Loosened []string `json:"loosened,omitempty"`
	// Silenced are the new findings that the check as it was would have given, or failed on.
	Silenced []finding.Finding `json:"silenced,omitempty"`
}

// Command is something that an agent starts without being asked, such as a hook or a server.
type Command struct {
	Agent string `json:"agent"`
	// Kind is hook, server, helper or approval, and Name the hook's event, the server's name, the setting or the rule.
	Kind string `json:"kind"`
	Name string `json:"name"`
	finding.Place
	Command string `json:"command"`
}
