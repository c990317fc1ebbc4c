package cleanup

import (
	_ "embed" // for firstRolesJSON
	"encoding/json"
	"slices"
	"sync"

	"agy-audit/policies/finding"
)

// firstRolesJSON holds the roles that the first release took for granted, and so left
// out of the reports that it saved. It is frozen: a later report names its own.
//
//go:embed first-roles.json
var firstRolesJSON []byte

var firstRoles = sync.OnceValue(func() (roles map[string]finding.Role) {
	_ = json.Unmarshal(firstRolesJSON, &roles) // The tests read it.
	return roles
})

// roleOf gives what a policy had declared when the report was made.
func (r *Report) roleOf(policy string) finding.Role {
	if role, saved := r.Roles[policy]; saved {
		return role
	}
	return firstRoles()[policy]
}

// restoreRoles gives each finding of a saved report its policy's role.
func (r *Report) restoreRoles() {
	restore := func(findings []Finding) {
		for i, f := range findings {
			findings[i].role = r.roleOf(f.Policy)
		}
	}
	restore(r.Findings)
	if r.Changes != nil {
		restore(r.Changes.Fixed)
	}
}

// recordRoles saves the roles of the findings' policies. One that is there already stays.
func (r *Report) recordRoles(findings []Finding) {
	if r.Roles == nil {
		r.Roles = map[string]finding.Role{}
	}
	for _, f := range findings {
		if _, saved := r.Roles[f.Policy]; !saved {
			r.Roles[f.Policy] = f.role
		}
	}
}

// Action gives the kind of work that a finding calls for, or "" for none. Errors and warnings fall
// under CorrectText unless their policy names an action. What becomes of a conversation
// depends on all its marks, so no single one has an action.
func (f Finding) Action() ActionKind {
	if f.role.Action != "" || f.Severity == finding.Note || f.AboutConversation() {
		return ActionKind(f.role.Action)
	}
	return CorrectText
}

// AboutConversation says whether this is a cleanup verdict on one conversation,
// which that conversation's Marks also show.
func (f Finding) AboutConversation() bool { return f.role.Mark != "" }

func (f Finding) inHistory() bool { return f.AboutConversation() || f.role.About == "conversation" }

func (f Finding) aboutContext() bool { return f.role.About == "context" }

func (f Finding) aboutGap() bool { return f.role.About == "gap" }

// lostEvidence says whether an audit lacks proof that the finding's policy needs, and that an older one had.
func (f Finding) lostEvidence(old, now *Coverage) bool {
	return slices.ContainsFunc(now.MissingEvidence, func(kind string) bool {
		return f.role.WeakenedBy(kind) && !slices.Contains(old.MissingEvidence, kind)
	})
}
