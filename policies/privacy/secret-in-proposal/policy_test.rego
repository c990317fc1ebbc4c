package agy.policies["secret-in-proposal_test"]

import data.agy.policies["secret-in-proposal"] as policy

proposed := {
	"story": "a", "fingerprint": "a", "name": "token", "generic": false, "dismissed": true,
	"holder": "proposal", "path": "~/learning_proposal.md", "scope": "history", "line": 3,
}

test_fires_on_the_proposal_and_links_the_rule if {
	rule := object.union(proposed, {"fingerprint": "b", "holder": "memory", "path": "a.md"})
	found := policy.findings with input as {"secrets": [proposed, rule]}

	{[finding.path, finding.related[0].path, finding.dismissed] | some finding in found} == {[proposed.path, "a.md", true]}
}
