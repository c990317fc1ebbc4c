package finding

import "slices"

// Role is what a policy declares about its findings, so that baselines and
// reports can treat them rightly without knowing the policy.
type Role struct {
	// Evidence names the proof without which the policy may fall silent:
	// git-history, git-index, manifests, proposal-targets, source-search or free-pages.
	Evidence []string `json:"evidence,omitempty"`
	// Action is the part of the report that its findings belong to, such as load-rules.
	Action string `json:"action,omitempty"`
	// About is set when the fault is not in one file's text. It is conversation,
	// context (all that loads together) or gap (the file could not be read).
	About string `json:"about,omitempty"`
	// Mark is the word that a finding puts on its conversation, such as old.
	Mark string `json:"mark,omitempty"`
}

// WeakenedBy says whether the policy may fall silent when a scan reports this kind of missing evidence.
func (r Role) WeakenedBy(kind string) bool {
	needs := func(evidence string) bool { return slices.Contains(r.Evidence, evidence) }
	switch kind {
	case "not-loaded":
		return false // such a file has no findings that need evidence
	case "free-pages":
		return needs("free-pages")
	case "proposal-target":
		return needs("proposal-targets")
	case "large-source":
		return needs("source-search")
	case "unread-manifest":
		return needs("manifests")
	case "no-commits", "shallow-clone", "long-history", "partial-clone", "damaged-repository", "git-revisions", "project-gone":
		return needs("git-history")
	}
	// Any other kind is taken to mean that git could tell nothing, so that too little is called fixed.
	return needs("git-history") || needs("git-index")
}
